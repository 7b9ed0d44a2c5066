"""Our counts beside those of slippi-js. NODE_PATH must hold @slippi/slippi-js."""

import json
import subprocess
from collections import Counter

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report
from sparring.analysis.dossier import Dossier
from sparring.analysis.notes import Scout
from sparring.profiles.loader import load_report_spec
from sparring.report.facts import facts_of_games

_ASK = """
const { SlippiGame } = require("@slippi/slippi-js/node");
const counts = (file) => {
  const { actionCounts, overall } = new SlippiGame(file).getStats();
  return actionCounts.map((actions, at) => ({ ...actions, ...overall[at] }));
};
console.log(JSON.stringify(process.argv.slice(1).map(counts)));
"""
# The start of our name for it, and how theirs gives the same thing.
_COUNTS = {
    "Jumps: wavedash": lambda c: c["wavedashCount"],
    "Air dodges: waveland": lambda c: c["wavelandCount"],
    "Air dodges: air dodge": lambda c: c["airDodgeCount"],
    "L-cancels: hit": lambda c: c["lCancelCount"]["success"],
    "L-cancels: missed": lambda c: c["lCancelCount"]["fail"],
    "Teching: tech in place": lambda c: c["groundTechCount"]["neutral"],
    "Teching: roll": lambda c: c["groundTechCount"]["in"] + c["groundTechCount"]["away"],
    "Teching: missed tech": lambda c: c["groundTechCount"]["fail"],
    "After a grab": lambda c: sum(c["throwCount"].values()),
    "openings": lambda c: c["conversionCount"],
    "kills": lambda c: c["killCount"],
    "neutral_wins": lambda c: c["neutralWinRatio"]["count"],
    "damage": lambda c: round(c["totalDamage"]),
}


def _ours(scout: Scout, recording: sparring.Recording, port: int) -> dict[str, int]:
    facts = facts_of_games(Dossier(scout, "", None, [scout.study(recording, port)]))
    totals = facts["results"]["own"]
    return {
        **{
            f"{t['title']}: {o['name']}": o["count"]
            for t in facts["techniques"]
            for o in t["options"]
        },
        **{name: totals[name] for name in ("openings", "kills", "neutral_wins")},
        "damage": round((totals["damage_per_opening"] or 0) * totals["openings"]),
    }


def run(bench: Bench, report: Report) -> None:
    replays, scout = bench.replays[::8], Scout(load_report_spec("melee"))
    answers = json.loads(subprocess.check_output(["node", "-e", _ASK, *replays]))
    ours, theirs, gaps = Counter(), Counter(), Counter()
    for path, fighters in zip(replays, answers, strict=True):
        recording = sparring.read(path)
        for counts in fighters:
            told = _ours(scout, recording, counts["playerIndex"] + 1)
            for name, count_of in _COUNTS.items():
                found = sum(count for each, count in told.items() if each.startswith(name))
                ours[name] += found
                theirs[name] += count_of(counts)
                gaps[name] += abs(found - count_of(counts))
    rows = [[name, *(str(each[name]) for each in (ours, theirs, gaps))] for name in ours]
    header = ["Count", "Ours", "slippi-js", "Sum of gaps, by fighter"]
    report.table(f"Techniques and results in {len(replays)} games", header, rows)
    worst = max(gaps[name] / theirs[name] for name in theirs)
    del gaps["damage"], theirs["damage"]
    share = gaps.total() / theirs.total()
    report.target("Counts that differ from slippi-js's", share, "<=", 0.02, None, "{:.1%}")
    report.target("The count that differs most", worst, "<=", 0.03, None, "{:.1%}")
