"""chain.py CONIFER FOLDER: passes a text down a chain of steps, each of which is on the disk before the next starts."""

import json
import os
import platform
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from importlib.metadata import version
from pathlib import Path
from typing import TypedDict
from uuid import uuid4

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph

STEPS = 1000
ROUNDS = 5
PATIENCE_SECONDS = 60
TEXT = "Each step hands this line to the next."

Run = Callable[[], None]


def require(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(complaint)


def ensemble() -> str:
    steps = ['id = "s1"\ntext = "{{input}}"\n']
    steps += [f'id = "s{n + 1}"\nneeds = ["s{n}"]\ntext = "{{{{steps.s{n}}}}}"\n' for n in range(1, STEPS)]
    return "[[step]]\n".join(['[ensemble]\nname = "chain"\nversion = 1\n', *steps])


@contextmanager
def serving(conifer: str, folder: Path) -> Iterator[int]:
    """Runs a Host that has the chain, and gives its port."""
    home = folder / "home"
    home.mkdir(mode=0o700)
    (home / "ensembles").mkdir()
    (home / "ensembles/chain.toml").write_text(ensemble())
    command = [conifer, "serve", "--port=0", "--control-port=0", "--enable=chain"]
    environment = {"HOME": str(folder), "CONIFER_HOME": str(home), "PATH": os.defpath}
    address = home / "serve.json"
    deadline = time.monotonic() + PATIENCE_SECONDS
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=nowhere, stderr=nowhere) as host:
        try:
            while not address.exists():
                require(host.poll() is None and time.monotonic() < deadline, "the Host did not start")
                time.sleep(0.01)
            yield json.loads(address.read_text())["port"]
        finally:
            host.terminate()


def on_conifer(port: int) -> Run:
    def run() -> None:
        connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        body = json.dumps({"input": TEXT})
        connection.request("POST", "/agent/v1/workflows/chain/runs", body, {"Content-Type": "application/json"})
        events = [json.loads(line) for line in connection.getresponse().read().splitlines()]
        connection.close()
        outputs = [event.get("output") for event in events if event.get("type") == "step_end"]
        require(outputs == [TEXT] * STEPS and events[-1].get("ok"), f"after {len(outputs)} steps: {events[-1]}")

    return run


class State(TypedDict):
    text: str
    steps: int


def pass_on(state: State) -> State:
    return {"text": state["text"], "steps": state["steps"] + 1}


def node_for_each_step() -> StateGraph[State]:
    graph = StateGraph(State)
    graph.add_sequence([(f"s{n}", pass_on) for n in range(STEPS)])
    return graph.add_edge(START, "s0")


def one_looping_node() -> StateGraph[State]:
    """LangGraph's best case, since its checkpoints grow with the number of nodes."""
    graph = StateGraph(State).add_node("step", pass_on).add_edge(START, "step")
    return graph.add_conditional_edges("step", lambda state: "step" if state["steps"] < STEPS else END)


def on_langgraph(graph: StateGraph[State], database: Path) -> Run:
    connection = sqlite3.connect(database, check_same_thread=False)
    connection.execute("PRAGMA synchronous = FULL")
    compiled = graph.compile(checkpointer=SqliteSaver(connection))

    def run() -> None:
        end = compiled.invoke(
            State(text=TEXT, steps=0),
            {"configurable": {"thread_id": str(uuid4())}, "recursion_limit": 2 * STEPS},
            durability="sync",
        )
        require(end == {"text": TEXT, "steps": STEPS}, f"LangGraph ended with {end}")

    return run


def on_bare_sqlite(database: Path) -> Run:
    """The ceiling that the disk sets: one synced commit a step, and nothing else."""
    connection = sqlite3.connect(database, isolation_level=None)
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE steps (text)")

    def run() -> None:
        for _ in range(STEPS):
            connection.execute("INSERT INTO steps VALUES (?)", [TEXT])

    return run


def measure(runs: dict[str, Run]) -> dict[str, list[float]]:
    """Steps a second in each round. Each round starts with another contender."""
    names = list(runs)
    rates: dict[str, list[float]] = {name: [] for name in names}
    for round_ in range(ROUNDS):
        for turn in range(len(names)):
            name = names[(round_ + turn) % len(names)]
            started = time.perf_counter()
            runs[name]()
            rates[name].append(STEPS / (time.perf_counter() - started))
    return rates


def report(rates: dict[str, list[float]]) -> None:
    print(f"LangGraph {version('langgraph')} on Python {platform.python_version()}")
    print(f"{f'steps a second, {ROUNDS} rounds':28} {'median':>8} {'least':>8} {'most':>8} {'conifer over it':>16}")
    for name, own in rates.items():
        ratio = statistics.median(ours / theirs for ours, theirs in zip(rates["conifer"], own, strict=True))
        print(f"{name:28} {statistics.median(own):8.0f} {min(own):8.0f} {max(own):8.0f} {ratio:16.2f}")


def main(conifer: str, folder: Path) -> None:
    with serving(conifer, folder) as port:
        runs = {
            "conifer": on_conifer(port),
            "LangGraph, a node a step": on_langgraph(node_for_each_step(), folder / "nodes.db"),
            "LangGraph, one looping node": on_langgraph(one_looping_node(), folder / "loop.db"),
            "bare SQLite commits": on_bare_sqlite(folder / "bare.db"),
        }
        report(measure(runs))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
