"""Whether a disc image is the one version of Melee that Slippi runs."""

import struct
import zlib
from pathlib import Path
from typing import BinaryIO

from sparring.support.errors import FileError
from sparring.support.files import MEGABYTE, AnyPath, unreadable

_HEADER_SIZE = 0x20
_GAMECUBE_MARK = bytes.fromhex("c2339f3d")
_HEADER_AT = {b"CISO": 0x8000, b"RVZ\1": 0x58, b"WIA\1": 0x58}
"""Where the packed formats keep the disc's first bytes as they are."""
_GCZ_MARK = bytes.fromhex("01c00bb1")
_REGIONS = {b"E": "NTSC", b"P": "PAL", b"J": "Japanese"}


def check_disc(path: AnyPath) -> None:
    try:
        with Path(path).open("rb") as file:
            header = _disc_header(file)
    except OSError as error:
        raise unreadable(path, error) from error
    except (struct.error, zlib.error) as error:
        raise FileError(path, "damaged disc image", str(error)) from error
    if header[0x1C:] != _GAMECUBE_MARK:
        raise FileError(path, "not a GameCube disc image", "if it is an archive, unpack it first")
    game, region, revision = header[:3], header[3:4], header[7]
    if game != b"GAL":
        code = header[:6].decode("ascii", "replace")
        raise FileError(path, "not Melee", f"its game code is {code}, and Melee's is GALE01")
    if (region, revision) != (b"E", 2):
        found = f"{_REGIONS.get(region, 'another region at')} 1.{revision:02}"
        raise FileError(path, "the wrong version of Melee", f"it is {found}; use NTSC 1.02")


def _disc_header(file: BinaryIO) -> bytes:
    start = file.read(_HEADER_SIZE)
    if not start.startswith(_GCZ_MARK):
        file.seek(_HEADER_AT.get(start[:4], 0))
        return file.read(_HEADER_SIZE)
    # Each block has an offset and a checksum. An offset's top bit says that it is not packed.
    (blocks,) = struct.unpack_from("<I", start, 28)
    (offset,) = struct.unpack("<q", file.read(8))
    file.seek(_HEADER_SIZE + 12 * blocks)
    block = file.read(MEGABYTE)
    if offset < 0:
        return block[:_HEADER_SIZE]
    return zlib.decompressobj().decompress(block, _HEADER_SIZE)
