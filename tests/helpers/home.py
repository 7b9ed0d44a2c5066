"""A data folder in which someone with a plain habit has played."""

from pathlib import Path

import sparring
from helpers.agents import Loop, inputs
from sparring.game.agent import turned
from sparring.support.files import make_folder

OF_INTENTS = Path(__file__).parents[1] / "fixtures" / "playing_v1.ghost"


class Riser(Loop):
    """Walks up and jabs, and always gets up with an anti-air."""

    def relative(self, own):
        if own["state"] == 36 and own["state_frame"] >= 16:
            return inputs("6 6 2 2 3s 3s")[own["state_frame"] - 16]
        self._at += 1
        return 0 if own["state"] > 26 else inputs("6*25 5*3 5w*2 5*10")[self._at % 40]

    def act(self, frame):
        return turned(self.relative(frame.own), frame.own["facing"])


def played_in(home, name, player):
    """Their ghost is of the retired play model, as it is learned on a base that has no other."""
    paths = []
    for seed, persona in enumerate(("grappler", "turtle", "novice")):
        agents = player, sparring.agent(f"persona:{persona}")
        match = sparring.Match(sparring.AlphaFighter(), agents, seed, (name, persona))
        paths.append(home.keep_match(match.play()))
    make_folder((path := home.ghost_file(name, "kite")).parent)
    sparring.save(sparring.learn(paths, name, base=OF_INTENTS, workers=1), path)
