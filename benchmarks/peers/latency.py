"""Print the median seconds that one call of a Python API takes, over the lines of standard input.

python benchmarks/peers/latency.py spacy|nerkit MODEL < sentences
"""

import statistics
import sys
import time


def main() -> None:
    library, model = sys.argv[1:]
    if library == "spacy":
        from spacy_tagger import load
    else:
        from nerkit import load
    tag = load(model)
    seconds = []
    for sentence in sys.stdin.read().splitlines():
        started = time.perf_counter()
        tag(sentence)
        seconds.append(time.perf_counter() - started)
    print(statistics.median(seconds))


if __name__ == "__main__":
    main()
