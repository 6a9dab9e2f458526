"""What scripts rely on. A name may be added here, but never changed or taken away."""

import json
import re
from pathlib import Path

import pytest

DATA = (
    "--preset --columns --label --target --no-label --standardize --no-standardize --components "
    "--sample --separator --decimal --dates --header --sheet --variables --na --encoding "
    "--categories --missing"
)
FLAGS = {
    "": f"{DATA} --algorithm --set --play --from-desktop --version --trust-code",
    "list": "--json",
    "data": f"{DATA} --json",
    "run": f"{DATA} --set --init --test --trace --save --json --trust-code",
    "solve": f"{DATA} --set --init --at -o --json --trust-code",
    "sweep": f"{DATA} --grid --set --folds --json",
    "compare": f"{DATA} --algorithms --folds --json",
    "render": f"{DATA} --set -o --step --window --lab --lesson --page --inside --select --size "
    "--held-out --axes --trust-code",
    "exercise": "-o --hints --solution",
    "check": "--exercise --json",
    "associate": "--remove",
    "self-test": "",
}
RUN = "algorithm params status message notes steps metrics model predictions"
MANUAL = "".join(page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/*.md"))


def has_just(found, keys):
    assert set(found) == set(keys.split())


@pytest.mark.parametrize("command", FLAGS)
def test_flags(mlgui, command):
    flags = re.findall(r"^  (--?[\w-]+)", mlgui(*command.split(), "--help").out, re.MULTILINE)
    has_just(flags, f"-h {FLAGS[command]}")
    assert [flag for flag in FLAGS[command].split() if flag not in MANUAL] == []


def test_commands(mlgui):
    assert re.findall(r"^  ([a-z][\w-]+) ", mlgui("--help").out, re.MULTILINE) == [*FLAGS][1:]
    assert "no such file" in mlgui("window").refusal


def test_keys_of_list_data_and_sweep(mlgui):
    listed = mlgui("list", "--json").json
    has_just(listed, "algorithms presets labs lessons derivations questions exercises")
    for kind, entries in listed.items():
        has_just(entries[0], "id title task params" if kind == "algorithms" else "id title")

    has_just(mlgui("data", "--preset", "xor", "--json").json, "columns X y skipped notes")

    Path("a.csv").write_text("".join(f"{k}.5,{k * k}.5\n" for k in range(6)))
    swept = mlgui("sweep", "kmeans", "a.csv", "--grid", "k=2,9", "--json").json
    has_just(swept, "algorithm score better results best folds notes")
    has_just(swept["results"][0], "params train validation")
    has_just(swept["results"][1], "params train validation error")


def test_keys_of_a_run_its_trace_and_its_scene(mlgui):
    Path("a.csv").write_text("x,t\n1,2\n2,3\n3,7\n")
    has_just(mlgui("run", "linear-regression", "a.csv", "--json").json, RUN)
    everything = "--standardize --test a.csv --trace a.jsonl --save a.mlgui --json"
    run = mlgui("run", "linear-regression", "a.csv", *everything.split()).json
    has_just(run, f"{RUN} test scaling")
    has_just(run["test"], "metrics predictions")
    has_just(run["scaling"], "means deviations target_mean target_deviation")

    line = json.loads(Path("a.jsonl").read_text().splitlines()[0])
    has_just(line, "index phase touched status message metrics model")

    scene = json.loads(Path("a.mlgui").read_text())
    has_just(scene, "format version saved_by checksum step view recipe points runs")
    assert (scene["format"], scene["version"]) == ("mlgui scene", 2)
    has_just(scene["view"], "box equal_scales focus inside speed keep_fitted axes judging")
    has_just(scene["points"][0], "classes columns next_id erased ids values labels")
    has_just(scene["runs"][0], "setup init interventions states")
    has_just(scene["runs"][0]["setup"], "algorithm parameters points held_out standardise")
    has_just(scene["runs"][0]["states"][0], "step before after")
