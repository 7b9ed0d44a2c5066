"""Through Melee's menus to a game, with libmelee's helper."""

from collections.abc import Mapping, Sequence
from struct import unpack_from

import melee
from sparring.bridges.melee.errors import DolphinError
from sparring.bridges.melee.pad import Pad
from sparring.formats.slippi.names import CHARACTERS, STAGES

_STAGES = {name: melee.enums.to_internal_stage(number) for number, name in STAGES.items()}
# A scene has its screen in the high byte, and its mode of play in the low.
_TITLE, _MAIN_MENU, _CHARACTERS, _STAGE_SELECT, _RESULTS = 0x0000, 0x0001, 0x0002, 0x0102, 0x0402
_ONLINE_MODE = 8
_COIN_DOWN = 2
_SETTLING_FRAMES = 60
"""Ghosts wait so long at the character screen before they start, so that both have picked."""
_PATIENCE = 1800
"""Frames in which to reach the character screen and pick. It takes about a tenth of that."""
STUCK = (
    "the ghost's presses do not move Melee's menus. If you have Gecko codes that change the menus "
    "or the controllers, turn them off in Dolphin"
)


class Menus:
    """With one port, the player starts each game, and picks the stage unless `stage` is given."""

    def __init__(self, characters: Mapping[int, str], stage: str | None) -> None:
        self.frames, self.has_picked = 0, False
        self._characters = {p: melee.Character(CHARACTERS.index(c)) for p, c in characters.items()}
        self._is_unattended = len(characters) > 1
        self._picks_stage = self._is_unattended or stage is not None
        self._stage = _STAGES[stage] if stage else melee.Stage.RANDOM_STAGE
        self._helper, self._frames_picking = melee.MenuHelper(), 0

    @property
    def is_stuck(self) -> bool:
        return not self.has_picked and self.frames >= _PATIENCE

    def navigate(self, event: bytes, pads: Sequence[Pad]) -> None:
        """Only the first pad moves the cursors that all ports share."""
        (scene,), helper = unpack_from(">H", event, 1), self._helper
        if scene & 0xFF == _ONLINE_MODE:
            raise DolphinError("online play was opened, so Dolphin was closed. Use VS. Mode")
        self.frames += 1
        self._frames_picking = (self._frames_picking + 1) * (scene == _CHARACTERS)
        helper.stage_selected &= scene == _STAGE_SELECT
        state = _state_of(event, scene)
        for pad in pads:
            leads, character = pad is pads[0], self._characters[pad.port]
            if scene == _CHARACTERS:
                self.has_picked |= state.players[pad.port].coin_down
                starts = leads and self._is_unattended and self._frames_picking > _SETTLING_FRAMES
                helper.choose_character(character, state, pad, start=starts)
            elif scene == _STAGE_SELECT:
                # A Gecko code freezes Stadium, whoever picks it.
                helper.choose_stage(
                    self._stage, state, pad, character, False, leads and self._picks_stage
                )
            elif leads and scene in (_TITLE, _MAIN_MENU):
                helper.choose_versus_mode(state, pad)
            elif scene == _RESULTS:  # it waits for Start from every port
                helper.skip_postgame(pad)
            else:
                pad.release_all()


def _state_of(event: bytes, scene: int) -> melee.GameState:
    """What the helper reads, from the event of libmelee's code "Extract Menu Info"."""
    state = melee.GameState()
    state.menu_state = melee.Menu.PRESS_START if scene == _TITLE else melee.Menu.MAIN_MENU
    state.frame, page, state.menu_selection = unpack_from(">iBB", event, 0x39)
    state.submenu = next((known for known in melee.SubMenu if known.value == page), None)
    state.ready_to_start = event[0x23]
    for slot in range(4):
        player = state.players[slot + 1] = melee.PlayerState()
        cursor = 0x31 if scene == _STAGE_SELECT else 0x03 + 8 * slot
        player.cursor.x, player.cursor.y = unpack_from(">ff", event, cursor)
        player.character = melee.enums.to_internal(event[0x29 + slot])
        player.coin_down = event[0x2D + slot] == _COIN_DOWN
    return state
