"""Alpha Fighter for reinforcement learning: PettingZoo's parallel API, and Gymnasium's."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from sparring.agents.contender import Contender
from sparring.alpha.game import AlphaFighter
from sparring.alpha.roster import load_character
from sparring.alpha.state import BUTTONS, TICKS_A_SECOND, WALL, Action, Phase
from sparring.bridges.sketch import Pixels, sketch
from sparring.game.agent import FIRST_BUTTON, NUMPAD, turned
from sparring.game.frame import Frame
from sparring.support.errors import SparringError

ACTIONS = tuple(
    NUMPAD[str(way)] | press
    for press in (0, *(FIRST_BUTTON << n for n in range(BUTTONS.bit_count())))
    for way in range(1, 10)
)
"""Relative to facing: the number pad's nine, then those with weak, strong and throw."""
_SCALES = {
    "x": WALL, "y": 2000, "facing": 1, "health": 1100, "character": 1, "state_frame": 60,
    "hitstop": 15, "dizziness": 300, "combo": 6, "projectiles": 1, "projectile_x": WALL + 600,
    "wins": 2,
}  # fmt: skip
_SIZE = 2 * (len(_SCALES) + len(Action)) + 1
METADATA = {"render_modes": ["rgb_array"], "render_fps": TICKS_A_SECOND}
Observation = NDArray[np.float32]


def _observation(frame: Frame, port: int) -> Observation:
    """Their own fighter first, and mirrored so that they face right."""
    values, way = [], frame.fighters[port]["facing"]
    for fighter in (frame.fighters[port], frame.seen_by(port).opponent):
        values += [
            fighter[n] / scale * (way if n.endswith(("x", "facing")) else 1)
            for n, scale in _SCALES.items()
        ]
        values += [fighter["state"] == action for action in range(len(Action))]
    return np.array([*values, frame.own["clock"] / 60 / TICKS_A_SECOND], np.float32).clip(-1, 1)


def _spaces() -> tuple["spaces.Space[Any]", "spaces.Discrete[Any]"]:
    return spaces.Box(-1, 1, (_SIZE,), np.float32), spaces.Discrete(len(ACTIONS))


class _Bout:
    """A step is a frame of fighting. The pauses between rounds pass within one."""

    def __init__(self, first: str, second: str, render_mode: str | None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise SparringError(f'render_mode is None or "rgb_array", not {render_mode!r}')
        self._renders = render_mode is not None
        self.game = AlphaFighter(first, second)
        self._full = [load_character(name).health for name in self.game.characters]
        self.opponent: Contender | None = None
        self.frame = self.game.observe()

    def __getstate__(self) -> tuple[dict[str, Any], Any]:
        """A copy of an agent starts afresh, so its place in the match goes along with it."""
        return vars(self), self.opponent and self.opponent.agent.snapshot()

    def __setstate__(self, state: tuple[dict[str, Any], Any]) -> None:
        vars(self).update(state[0])
        if self.opponent:
            self.opponent.agent.restore(state[1])

    def render(self) -> Pixels | None:
        return sketch(self.frame, self._full) if self._renders else None

    def start(self) -> None:
        self.game.start()
        self.frame = self.game.observe()
        self._skip_pause()

    def step(self, *actions: int) -> float:
        """The first fighter's reward: shares of health taken less lost, and 1 a match."""
        if not all(0 <= action < len(ACTIONS) for action in actions):
            raise SparringError(f"an action is from 0 to {len(ACTIONS) - 1}")
        if self.game.winner is not None:
            return 0.0
        self._tick(
            *(
                turned(ACTIONS[a], f["facing"])
                for a, f in zip(actions, self.frame.fighters.values(), strict=False)
            )
        )
        lost, taken = (
            f["damage"] / full
            for f, full in zip(self.frame.fighters.values(), self._full, strict=True)
        )
        self._skip_pause()
        return float(taken - lost + {1: 1, 2: -1}.get(self.game.winner or 0, 0))

    def _tick(self, first: int = 0, second: int = 0) -> None:
        if self.opponent:
            second = self.opponent.agent.act(self.frame.seen_by(2))
        self.game.step(first, second)
        self.frame = self.game.observe()

    def _skip_pause(self) -> None:
        while self.frame.own["phase"] in (Phase.READY, Phase.ROUND_OVER):
            self._tick()


class AlphaParallelEnv(ParallelEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {"name": "alpha_fighter_v1", **METADATA}

    def __init__(self, first: str, second: str, render_mode: str | None = None) -> None:
        self.render_mode = render_mode
        self.possible_agents, self.agents = ["player_1", "player_2"], list[str]()
        self._bout = _Bout(first, second, render_mode)
        self._spaces = {name: _spaces() for name in self.possible_agents}

    def observation_space(self, agent: str) -> "spaces.Space[Any]":
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self._spaces[agent][1]

    def reset(
        self, seed: int | None = None, options: object = None
    ) -> tuple[dict[str, Observation], dict[str, Any]]:
        """The rules have no chance in them, so the seed changes nothing."""
        self.agents = list(self.possible_agents)
        self._bout.start()
        return self._observations(), {name: {} for name in self.agents}

    def step(self, actions: dict[str, int]) -> tuple[dict[str, Any], ...]:
        names = self.possible_agents
        if not self.agents:
            return {}, {}, {}, {}, {}
        reward = self._bout.step(*(int(actions[name]) for name in names))
        is_over = self._bout.game.winner is not None
        self.agents = [] if is_over else self.agents
        rewards = dict(zip(names, (reward, -reward), strict=True))
        return (
            self._observations(),
            rewards,
            dict.fromkeys(names, is_over),
            dict.fromkeys(names, False),
            {name: {} for name in names},
        )

    def render(self) -> Pixels | None:
        return self._bout.render()

    def _observations(self) -> dict[str, Observation]:
        return {
            name: _observation(self._bout.frame, port)
            for port, name in enumerate(self.possible_agents, 1)
        }


class AlphaEnv(gymnasium.Env[Observation, Any]):
    metadata = METADATA

    def __init__(self, opponent: Contender, character: str, render_mode: str | None = None) -> None:
        self.render_mode = render_mode
        self.observation_space, self.action_space = _spaces()
        self._bout = _Bout(character, opponent.character, render_mode)
        self._bout.opponent = self._opponent = opponent

    def reset(
        self, *, seed: int | None = None, options: object = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._opponent.agent.reset(int(self.np_random.integers(2**63)))
        self._bout.start()
        return _observation(self._bout.frame, 1), {}

    def render(self) -> Any:
        return self._bout.render()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        reward, winner = self._bout.step(int(action)), self._bout.game.winner
        return (
            _observation(self._bout.frame, 1),
            reward,
            winner is not None,
            False,
            {} if winner is None else {"winner": winner},
        )
