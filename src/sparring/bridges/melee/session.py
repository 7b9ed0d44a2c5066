"""Agents through Melee's menus and its games, until Dolphin is closed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import melee
from sparring.bridges.melee.dolphin import Dolphin, SessionOverError
from sparring.bridges.melee.pad import hold
from sparring.formats.slippi.names import CHARACTERS, STAGES, character_name
from sparring.game.agent import Agent
from sparring.game.controller import Controller
from sparring.game.frame import Frame
from sparring.support.listener import Listener
from sparring.support.random import Random
from sparring.support.text import in_words

_STAGES = {name: melee.enums.to_internal_stage(number) for number, name in STAGES.items()}
_RESULTS_SCENE = 0x0402
"""libmelee does not know it, and it waits for Start from every port."""
_SETTLING_FRAMES = 60
"""Ghosts wait so long at the character screen before they start, so that both have picked."""


@dataclass(frozen=True)
class Seat:
    port: int
    agent: Agent
    name: str
    character: str


class Session:
    """With one seat, the player starts each game, and picks the stage unless `stage` is given."""

    def __init__(
        self,
        seats: Sequence[Seat],
        pad: Controller,
        stage: str | None,
        seed: int,
        listener: Listener,
    ) -> None:
        self.frames = self.games = 0
        self._seats, self._pad, self._listener = seats, pad, listener
        self._random, self._helper = Random(seed), melee.MenuHelper()
        self._is_unattended = len(seats) > 1
        self._picks_stage = self._is_unattended or stage is not None
        self._stage = _STAGES[stage] if stage else melee.Stage.RANDOM_STAGE
        self._frames_picking = self._last_number = 0

    def run(self, dolphin: Dolphin) -> None:
        with suppress(SessionOverError):
            while True:
                state = dolphin.step()
                if frame := dolphin.events.take_frame():
                    if dolphin.events.games_begun > self.games:
                        self._begin_game(frame)
                    if frame.number > self._last_number:  # a rollback repeats frames
                        self._play(frame, dolphin.controllers)
                elif state and not dolphin.events.is_in_game:
                    self._navigate(state, dolphin)

    def _begin_game(self, frame: Frame) -> None:
        self.games += 1
        self._last_number = frame.number - 1
        self._frames_picking = 0
        self._helper.stage_selected = False
        self._listener.note(f"Game {self.games}, on {in_words(frame.stage or '')}")
        for seat in self._seats:
            seat.agent.reset(self._random.next())
            if seat.port not in frame.fighters:
                self._listener.warn(f"{seat.name} is not in this game: port {seat.port} is empty")
            elif (
                found := character_name(frame.fighters[seat.port]["character"])
            ) != seat.character:
                self._listener.warn(
                    f"{seat.name} plays {in_words(seat.character)}, but has {in_words(found)}"
                )

    def _play(self, frame: Frame, controllers: Sequence[melee.Controller]) -> None:
        self.frames += 1
        self._last_number = frame.number
        for seat, controller in zip(self._seats, controllers, strict=True):
            is_present = seat.port in frame.fighters
            pressed = seat.agent.act(frame.seen_by(seat.port)) if is_present else 0
            hold(controller, self._pad, pressed)

    def _navigate(self, state: melee.GameState, dolphin: Dolphin) -> None:
        """Only the first seat moves the cursors that all ports share."""
        menu, helper = state.menu_state, self._helper
        if menu == melee.Menu.CHARACTER_SELECT:
            self._frames_picking += 1
        for seat, controller in zip(self._seats, dolphin.controllers, strict=True):
            leads = seat is self._seats[0]
            character = melee.Character(CHARACTERS.index(seat.character))
            if menu == melee.Menu.CHARACTER_SELECT:
                starts = leads and self._is_unattended and self._frames_picking > _SETTLING_FRAMES
                helper.choose_character(character, state, controller, start=starts)
            elif menu == melee.Menu.STAGE_SELECT:
                picks = leads and self._picks_stage
                helper.choose_stage(self._stage, state, controller, character, autostart=picks)
            elif leads and menu in (melee.Menu.MAIN_MENU, melee.Menu.PRESS_START):
                helper.choose_versus_mode(state, controller)
            elif dolphin.scene == _RESULTS_SCENE:
                helper.skip_postgame(controller)
            else:
                controller.release_all()
