"""seqeval's report for a file whose last two columns are gold and predicted tags.

python benchmarks/peers/seqeval_scorer.py < conll
"""

import sys

from seqeval.metrics import classification_report


def main() -> None:
    blocks = filter(str.strip, sys.stdin.read().split("\n\n"))
    sentences = [[row.split() for row in block.strip().split("\n")] for block in blocks]
    gold, predicted = ([[row[column] for row in rows] for rows in sentences] for column in (-2, -1))
    print(classification_report(gold, predicted, digits=4))


if __name__ == "__main__":
    main()
