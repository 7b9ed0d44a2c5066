"""FightingICE, through a stand-in on loopback; and the standard environments."""

import socket
import threading

import pytest

import sparring
from helpers import needs


class StandIn:
    """Speaks pyftg's messages: two rounds in which the second fighter punches now and then."""

    def __init__(self, hang_up_at=None, refusals=("",)):
        """Each request is refused with the next of `refusals`, or granted if that is empty."""
        needs.module("pyftg")
        self._refusals = refusals
        self.server, self.keys, self._hang_up_at = (
            socket.create_server(("127.0.0.1", 0)),
            [],
            hang_up_at,
        )
        self.port, self._thread = (
            self.server.getsockname()[1],
            threading.Thread(target=self._serve, daemon=True),
        )

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._thread.join(10)
        self.server.close()

    def _serve(self):
        for refusal in self._refusals:
            self._answer(refusal)

    def _answer(self, refusal):
        from pyftg.protoc import enum_pb2 as enums
        from pyftg.protoc import message_pb2 as messages
        from pyftg.protoc import service_pb2 as service

        def receive(link, kind):
            size = int.from_bytes(link.recv(4, socket.MSG_WAITALL), "little")
            return kind.FromString(link.recv(size, socket.MSG_WAITALL) if size else b"")

        def send(link, message, lead=b"\1"):
            link.sendall(
                lead + message.ByteSize().to_bytes(4, "little") + message.SerializeToString()
            )

        with self.server.accept()[0] as referee:
            referee.recv(1)
            self.request = receive(referee, service.RunGameRequest)
            status = enums.FAILED if refusal else enums.SUCCESS
            send(
                referee, service.RunGameResponse(status_code=status, response_message=refusal), b""
            )
            if refusal:
                return
            with self.server.accept()[0] as link:
                link.recv(1)
                self.joined = receive(link, service.InitializeRequest)
                for end in (enums.ROUND_END, enums.GAME_END):
                    for number in range(-14, 900):
                        if len(self.keys) == self._hang_up_at:
                            return
                        sides = [
                            messages.GrpcCharacterData(
                                hp=400,
                                left=x,
                                right=x + 40,
                                bottom=640,
                                action=action,
                                front=x < 450,
                                control=action == 1,
                            )
                            for x, action in (
                                (400, 1),
                                (490, enums.STAND_A if number % 30 > 12 else 1),
                            )
                        ]
                        late = messages.GrpcFrameData(
                            character_data=sides, current_frame_number=number, empty_flag=number < 0
                        )
                        early = messages.GrpcFrameData(
                            character_data=[messages.GrpcCharacterData(hp=1)] * 2
                        )
                        send(
                            link,
                            service.PlayerGameState(
                                state_flag=enums.PROCESSING,
                                is_control=True,
                                frame_data=late,
                                non_delay_frame_data=early,
                            ),
                        )
                        self.keys.append(receive(link, messages.GrpcKey))
                    send(link, service.PlayerGameState(state_flag=end))


def test_an_ai_is_recorded_learned_and_entered_as_a_ghost(run):
    with StandIn() as game:
        assert (
            "1,800 frames of fighting, in 2 rounds"
            in run("fightingice", "rival", "--port", game.port, "--log", "a.txt").out
        )
    assert (game.request.player_2, game.joined.player_number) == ("MctsAi23i", True)
    assert any(key.A or key.B for key in game.keys)
    assert sparring.read("a.txt").fighter(1).columns["health"].max() == 400, "only the late view"
    assert (
        "--force" in run("fightingice", "rival", "--port", game.port, "--log", "a.txt", code=2).err
    )
    run("learn", "a.txt", "--game", "fightingice", "--player", "p2", "-o", "a.ghost")
    with StandIn() as game:
        run("fightingice", "a.ghost", "--side", 2, "--port", game.port)
    assert (game.request.player_1, game.joined.player_number) == ("MctsAi23i", False)
    assert sum(key.A for key in game.keys) > 10 * sum(key.B for key in game.keys)


def test_each_game_of_a_series_is_asked_for_once_fightingice_is_ready(run):
    with StandIn(refusals=("", "The game is not ready for running the game.", "")) as game:
        assert "in 4 rounds" in run("fightingice", "rival", "--games", 2, "--port", game.port).out
    assert game.request.game_number == 1
    with StandIn(refusals=("The game is not in auto mode.",)) as game:
        assert "not in auto mode" in run("fightingice", "rival", "--port", game.port, code=2).err


def test_a_lost_connection_keeps_what_was_recorded(run, write):
    write("a.txt", "The user's own notes, which they have chosen to replace.")
    with StandIn(hang_up_at=114) as game:
        words = "fightingice", "rival", "--port", game.port, "--log", "a.txt", "--force"
        error = run(*words, code=2).err
    assert "lost" in error
    assert "100 frames are kept" in error
    assert len(sparring.read("a.txt")) == 100


@pytest.mark.filterwarnings("ignore:.*(render modes|pkg_resources|deprecated)")
def test_the_environments_pass_their_libraries_tests(rushdown):
    needs.module("pettingzoo")
    from gymnasium.utils.env_checker import check_env
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    parallel_api_test(sparring.parallel_env(), num_cycles=12_000)
    parallel_seed_test(sparring.parallel_env)
    for opponent in ("rival", rushdown):
        check_env(env := sparring.gym_env(opponent), skip_render_check=True)
    env.reset(seed=0)
    total, is_over = 0, False
    while not is_over:
        _, reward, is_over, _, facts = env.step(4)
        total += reward
    assert (facts["winner"], round(total)) == (2, -3)
