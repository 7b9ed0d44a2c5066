"""Where Slippi Launcher keeps each Dolphin on this system, and a player's settings there."""

import sys

import pytest

from helpers import dolphin

has_stand_in = pytest.mark.skipif(sys.platform == "darwin", reason="there is no stand-in for macOS")
on_windows = pytest.mark.skipif(not dolphin.IS_WINDOWS, reason="only Windows has named pipes")
LAUNCHER = ".config/Slippi Launcher"
if dolphin.IS_WINDOWS:
    ISHIIRUKA, MAINLINE = "netplay/Slippi Dolphin.exe", "netplay-beta/Slippi_Dolphin.exe"
    USER, BETA_USER = f"{LAUNCHER}/netplay/User", f"{LAUNCHER}/netplay-beta/User"
else:
    ISHIIRUKA = "netplay/Slippi_Online-x86_64.AppImage"
    MAINLINE = "netplay-beta/Slippi_Netplay_Mainline-x86_64.AppImage"
    USER, BETA_USER = ".config/SlippiOnline", ".config/slippi-dolphin/netplay-beta"
PLAYERS_SETTINGS = {
    "Config/Dolphin.ini": "\ufeff[General]\r\nISOPath0 = C:/Álvaro/スマブラ 100%\r\n"
    "[Core]\r\nSIDevice0 = 6\r\nSlippiOnlineDelay = 3\r\nGFXBackend = Vulkan\r\n",
    "Config/GCPadNew.ini": "[GCPad1]\nDevice = evdev/0/Box\n[GCPad2]\nMain Stick/Dead Zone = 7\n",
    "GameSettings/GALE01.ini": "[Gecko_Enabled]\n$Optional: Widescreen 16:9\n",
    "GameSettings/GALE01r2.ini": "[Gecko]\n$Mine\n04000000 00000000\n[Gecko_Enabled]\n$Mine",
    "Slippi/user.json": "{}",
}
