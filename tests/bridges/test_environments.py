"""What learners expect of an environment, beyond its library's own checks."""

import copy
import pickle
import subprocess
import sys

import pytest

import sparring
from helpers import needs

needs.module("pettingzoo")
ID = "sparring/AlphaFighter-v1"


def rewards(env, steps):
    return [env.step(step // 7 % 36)[1] for step in range(steps)]


def test_importing_it_registers_its_id():
    code = f"import gymnasium, pettingzoo, sparring; gymnasium.spec({ID!r}); "
    code += f"assert {ID!r} in pettingzoo.parallel_registry"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_it_is_made_by_its_id_and_renders_what_happens():
    import gymnasium
    import pettingzoo

    sparring.register_envs()
    env = gymnasium.make(ID, opponent="persona:turtle", render_mode="rgb_array")
    env.reset(seed=0)
    before = env.render()
    rewards(env, 60)
    assert (before.shape, before.dtype) == ((272, 480, 3), "uint8")
    assert 500 < (before != env.render()).any(axis=2).sum() < 20_000
    both = pettingzoo.make("parallel", ID, render_mode="rgb_array")
    both.reset()
    assert both.render().shape == before.shape
    with pytest.raises(sparring.SparringError, match="render_mode"):
        sparring.gym_env(render_mode="ansi")


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("opponent", ["persona:rushdown", "rival", "ghost"])
def test_a_copy_goes_on_as_the_original_does(opponent, duplicate, request):
    env = sparring.gym_env(request.getfixturevalue("rushdown") if opponent == "ghost" else opponent)
    env.reset(seed=1)
    rewards(env, 200)
    twin = duplicate(env)
    played = rewards(env, 500)
    assert any(played)
    assert rewards(twin, 500) == played


def test_nothing_is_paid_past_the_end():
    env = sparring.gym_env("persona:rushdown")
    env.reset(seed=0)
    while not (last := env.step(4))[2]:
        pass
    assert last[1] < -1
    assert env.step(4)[1:3] == (0, True)
