# Needs `pip install ziglang`. The ROM is committed, so only a change to the game needs this.
ZIG ?= python3 -m ziglang

pocket_spar.gba: pocket_spar.c rom.ld
	$(ZIG) cc -target thumb-freestanding-eabi -mcpu=arm7tdmi -O2 -g0 -ffreestanding -nostdlib \
		-Wall -Wl,-T,rom.ld -o pocket_spar.elf $<
	$(ZIG) objcopy -O binary pocket_spar.elf $@
	rm pocket_spar.elf
