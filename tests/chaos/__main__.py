"""`python -m tests.chaos`: runs under faults, judged by a tool server's ledger. docs/guarantees.md has the method."""

import argparse
import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from tests.chaos import harness
from tests.chaos.faults import WEIGHTS
from tests.support.cluster import MODES

SIZES = {"embedded": (4000, 100), "distributed": (6000, 200)}
MOST_PROBLEMS_SHOWN = 30


def parse():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, help="in each mode")
    parser.add_argument("--faults", type=int, help="in each mode")
    parser.add_argument("--minutes", type=float, default=harness.Plan.minutes, help="then judge what there is")
    parser.add_argument("--lease", type=int, default=harness.Plan.lease, help="in seconds")
    parser.add_argument("--only", choices={fault for faults in WEIGHTS.values() for fault in faults}, metavar="FAULT")
    parser.add_argument("--break-fence", action="store_true", help="to see the harness fail")
    parser.add_argument("--keep", action="store_true", help="the logs, even if nothing went wrong")
    return parser.parse_args()


def report(plan, verdict):
    runs, faults = len(verdict.records), verdict.faults.total()
    print(f"\n{plan.mode}, seed {plan.seed}: {runs:,} runs and {faults} faults in {verdict.seconds:.0f} s")
    for name, count in (*sorted(verdict.faults.items()), *sorted(verdict.tally.items())):
        print(f"{count:9,} {name.replace('_', ' ')}")
    print(f"{len(verdict.problems):9,} problems", *verdict.problems[:MOST_PROBLEMS_SHOWN], sep="\n", flush=True)


def passes(mode, options):
    runs, faults = SIZES[mode]
    sizes = (options.runs or runs, faults if options.faults is None else options.faults)
    plan = harness.Plan(mode, *sizes, options.seed, options.lease, options.break_fence, options.only, options.minutes)
    folder = Path(tempfile.mkdtemp(prefix=f"flowyard-chaos-{mode}-"))
    verdict = asyncio.run(harness.run(plan, folder))
    report(plan, verdict)
    if verdict.problems or options.keep:
        verdict.save(folder / "records.jsonl")
        print(f"The logs, and each run's record and journal, are in {folder}")
    else:
        shutil.rmtree(folder)
    return not verdict.problems


options = parse()
sys.exit(not all([passes(mode, options) for mode in options.on]))  # noqa: C419
