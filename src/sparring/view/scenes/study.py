"""The ghost paper's experiment, with a person at the controls."""

from collections.abc import Sequence
from random import Random

from sparring.agents.contender import make_contender
from sparring.agents.study import OPPONENT, Similarity, ghost_of, match_of, row_of, similarity
from sparring.formats.study_rows import StudyRow
from sparring.game.recording import Recording
from sparring.ghost.ghost import Method
from sparring.view.app import App, Scene
from sparring.view.devices import Switch
from sparring.view.draw.canvas import Canvas
from sparring.view.draw.card import Section, draw_card
from sparring.view.draw.hud import Hud
from sparring.view.footage import Look
from sparring.view.scenes.bout import Bout
from sparring.view.scenes.menu import Item, Menu
from sparring.view.scenes.move_list import draw_controls
from sparring.view.scenes.sides import Card, Human

_PRETEND = "You will see a match. Press as if you were the fighter who starts on the left."
_PLAN = Section(
    "Can you tell your ghost from yourself?",
    [
        "First you fight one match, and a ghost learns from it.",
        "Then you see two matches: a replay of yours, and one that the ghost plays. You are not "
        "told which is which.",
        "Press along with each as if you were fighting, although your presses change nothing. "
        "Afterwards, say how much the fighter played like you.",
    ],
)


class Study(Menu):
    """Record a match; play along with it and with its ghost's, in secret order; score each."""

    def __init__(self, app: App, name: str, seed: int | None, method: Method = "habits") -> None:
        super().__init__(app)
        self.title = "Study"
        self.row: StudyRow | None = None
        self._name, self._random, self._method = name, Random(seed), method
        self._shows: list[tuple[Recording, bool]] = []
        """Each match, and whether it is the ghost's."""
        self._looks: Sequence[Look] = ()
        self._results: list[Similarity] = []
        self._scores: list[int] = []
        self._score = 50

    def items(self) -> Sequence[Item]:
        if self.row:
            return [Item("Done", self.app.back, "Thank you.")]
        if not self._shows:
            return [Item("Fight a match", self._record, "Play as you always do.")]
        if len(self._scores) < len(self._results):
            hint = "From 0 to 100, how much did that fighter play like you? Enter goes on."
            return [Item("Like you?", self._keep_score, hint, str(self._score), self._change_score)]
        return [Item(f"Play along, {len(self._results) + 1} of 2", self._play_along, _PRETEND)]

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        draw_card(canvas, [self.note])

    @property
    def note(self) -> Section:
        if not (row := self.row):
            return _PLAN
        return Section(
            f"Your ghost played the {'first' if self._shows[0][1] else 'second'} match",
            [
                f"Your presses were {row.player_player_a:.0f}% like those of your own replay, "
                f"and {row.ghost_player_a:.0f}% like your ghost's."
            ],
        )

    def escape(self) -> None:
        self.app.notify("To give up the study, close the window.")

    def _record(self) -> None:
        you = Human(0, self.app.settings.people[0].character)
        card = Card(
            (you, make_contender(OPPONENT)), seed=self._random.getrandbits(53), is_private=True
        )
        self.app.open(Bout(self.app, card, self._prepare))

    def _prepare(self, bout: Bout) -> Scene:
        recorded, self._looks = bout.match.recording(), bout.looks

        def shuffle_in_the_ghost() -> None:
            ghost = make_contender(ghost_of(recorded, self._method))
            ghostly = match_of(ghost, self._random.getrandbits(53))
            self._shows = self._random.sample([(recorded, False), (ghostly, True)], 2)

        self.app.wait_for(shuffle_in_the_ghost, ("STUDY", "Your ghost is learning that match."))
        self.app.back()
        return self

    def _play_along(self) -> None:
        self.app.open(
            PlayAlong(self.app, self._shows[len(self._results)][0], self._looks, self._results)
        )

    def _change_score(self, step: int) -> None:
        self._score = max(0, min(self._score + 5 * step, 100))

    def _keep_score(self) -> None:
        self._scores.append(self._score)
        self._score = 50
        if len(self._scores) == len(self._shows):
            ghost = int(self._shows[1][1])
            self.row = row_of(
                self._name,
                "classic" if self._method == "classic" else "default",
                self._results[1 - ghost],
                self._results[ghost],
                self._scores[ghost],
            )

    def tick(self) -> None:
        self.app.sound.play_tune("calm")
        self.app.arena.show_stage()


class PlayAlong(Scene):
    def __init__(
        self, app: App, shown: Recording, looks: Sequence[Look], results: list[Similarity]
    ) -> None:
        super().__init__(app)
        self._shown, self._results, self._hud = shown, results, Hud(looks)
        self._frame, self._played = shown.frame(0), list[int]()
        app.arena.cast(looks)
        app.sound.play_tune("fight")

    def press(self, switch: Switch, command: str) -> None:
        if command == "pause":
            self.app.back()

    def tick(self) -> None:
        self._played.append(self.app.controls.bits(None))
        before, self._frame = self._frame, self._shown.frame(len(self._played))
        self.app.present(before, self._frame)
        self._hud.follow(self._frame)
        if len(self._played) == len(self._shown) - 1:
            self._results.append(similarity(self._shown, self._played))
            self.app.back()

    def draw(self, canvas: Canvas) -> None:
        self._hud.draw(canvas, self._frame)
        draw_controls(
            self.app,
            canvas,
            1,
            "Press as if you were fighting     •     Esc: start this part again",
        )
