CFLAGS ?= -std=c99 -O2 -Wall -Wextra -pedantic

all: example libghost.so

example: example.c sparring.c sparring.h sparring_game.h
	$(CC) $(CFLAGS) -o $@ example.c sparring.c

# With ghost.flat beside it, this is an AGENT for `sparring fight`.
libghost.so: sparring.c sparring.h
	$(CC) $(CFLAGS) -shared -fPIC -o $@ sparring.c

run: example
	./example ghost.flat

.PHONY: all run
