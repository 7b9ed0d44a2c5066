"""What each button does. Each gives the address to go to, or none to stay."""

from collections.abc import Callable

from sparring.app import errands
from sparring.app.ghosts import id_of
from sparring.app.jobs import Job
from sparring.app.pages import Visit, link
from sparring.app.shortcut import make_shortcut
from sparring.app.state import Notice
from sparring.profiles.loader import load_profile
from sparring.support.data_folder import game_folder
from sparring.support.files import make_folder


def choose(visit: Visit) -> str:
    # Windows puts a copied path in quotes.
    wishes = {
        name: [text for value in visit.fields.get(name, ()) if (text := value.strip().strip('"'))]
        for name in ("folder", "player", "game")
    }
    for game in wishes["game"]:
        load_profile(game)
    visit.app.choose(wishes)
    return "./"


def demo(visit: Visit) -> str:
    visit.app.start_demo()
    return "./"


def play(visit: Visit) -> str:
    make_folder(folder := game_folder("alpha_fighter") / "matches")
    visit.app.choose({"folder": [str(folder)]})
    visit.app.jobs.start(Job("Playing Alpha Fighter", "play", errands.play, (), is_game=True))
    return "./"


def shortcut(visit: Visit) -> str:
    make_shortcut()
    visit.app.notice = Notice("Sparring is on your desktop.")
    return ""


def learn(visit: Visit) -> str:
    visit.app.ghosts.make(visit.library, visit.get("person"), visit.get("character") or None)
    return ""


def update(visit: Visit) -> str:
    visit.app.ghosts.update(visit.library, visit.app.ghosts.file(visit.get("id")))
    return ""


def fight(visit: Visit) -> str:
    visit.app.ghosts.fight(visit.app.ghosts.file(visit.get("id")))
    return ""


def check(visit: Visit) -> str:
    visit.app.jobs.start(Job("Checking Dolphin", "check", errands.check_melee, (), is_game=True))
    return ""


def rename(visit: Visit) -> str:
    ghosts = visit.app.ghosts
    file = ghosts.rename(visit.library, ghosts.file(visit.get("id")), visit.get("name"))
    visit.app.choose({})
    return link("ghost", id=id_of(file))


def remove(visit: Visit) -> str:
    kept = visit.app.ghosts.put_aside(visit.app.ghosts.file(visit.get("id")))
    visit.app.notice = Notice(f"The ghost is put aside, as {kept}")
    return "ghosts"


def adopt(visit: Visit) -> str:
    return link("ghost", id=id_of(visit.app.ghosts.adopt(visit.get("name"), visit.body)))


def cancel(visit: Visit) -> str:
    for job in visit.app.jobs.all:
        if str(job.number) == visit.get("job"):
            visit.app.jobs.cancel(job.number)
    return ""


ACTIONS: dict[str, Callable[[Visit], str]] = {
    action.__name__: action
    for action in (
        choose, demo, play, shortcut, learn, update, fight, check, rename, remove, adopt, cancel,
    )
}  # fmt: skip
