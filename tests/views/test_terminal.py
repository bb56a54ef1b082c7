from nerkit.views.conlleval import conlleval_text
from nerkit.views.terminal import evaluation_text

SCREEN = """\
predictions on both.txt: 4 sentences, 7 tokens
F1 28.57

Label           precision   recall      F1   gold   predicted
PER                100.00    50.00   66.67      2           1
LOC                  0.00     0.00    0.00      1           1
ORG                  0.00     0.00    0.00      1           1
micro average       33.33    25.00   28.57      4           3
macro average       33.33    16.67   22.22

Mistakes                   count   share
wrong label                    1     33%
wrong boundary                 1     33%
wrong label and boundary       0      0%
missed                         1     33%
spurious                       0      0%

Scored by conlleval's rule; the predictions have 0 illegal transitions.
To see the mistakes, add --details or --report FILE.html."""

CONLLEVAL = """\
processed 7 tokens with 4 phrases; found: 3 phrases; correct: 1.
accuracy:  42.86%; precision:  33.33%; recall:  25.00%; FB1:  28.57
              LOC: precision:   0.00%; recall:   0.00%; FB1:   0.00  1
              ORG: precision:   0.00%; recall:   0.00%; FB1:   0.00  1
              PER: precision: 100.00%; recall:  50.00%; FB1:  66.67  1"""


def test_the_default_screen_has_scores_kinds_of_mistake_and_the_rule(evaluated):
    assert evaluation_text(evaluated()) == SCREEN


def test_conllevals_layout_is_kept_to_the_space(evaluated):
    assert conlleval_text(evaluated()) == CONLLEVAL


def test_details_show_the_confusion_and_each_mistake_in_its_place(evaluated):
    words = " ".join(evaluation_text(evaluated(), details=True).split())
    assert "gold ↓ predicted → PER LOC ORG (none) PER 1 1 · ·" in words
    assert "1× [Jordan|PER] → [Jordan|LOC] wrong label both.txt:1: Jordan scored" in words
    assert "1× [北京|LOC] → (none) missed both.txt:7: 北京" in words


def test_many_labels_fit_a_screen_and_details_list_them_all(evaluated):
    evaluation = evaluated("".join(f"\nw B-T{n} B-T{n}\n" for n in range(60)))
    assert len(evaluation_text(evaluation).splitlines()) < 40
    assert "45 more" in evaluation_text(evaluation)
    assert "\nT59 " in evaluation_text(evaluation, details=True)


def test_columns_line_up_beside_chinese_labels(evaluated):
    lines = evaluation_text(evaluated("\n王 B-人名 B-人名\n")).splitlines()
    han, latin = (next(line for line in lines if line.startswith(label)) for label in ("人名", "PER"))
    assert len(han) + 2 == len(latin)


def test_escape_codes_in_a_file_never_reach_the_terminal(evaluated):
    evaluation = evaluated("\n\x1b[2J B-\x1b[31m O\n")
    assert "\x1b" not in evaluation_text(evaluation, details=True) + conlleval_text(evaluation)
    assert "[\\x1b[2J|\\x1b[31m]" in evaluation_text(evaluation, details=True)


def test_a_comparison_says_which_is_better_only_when_the_difference_is_real(evaluated, tmp_path):
    def verdict(repeats):
        more = "\nOslo B-LOC O\n" * repeats
        evaluated(more)
        rows = (tmp_path / "both.txt").read_text("utf-8").splitlines()
        (tmp_path / "perfect").write_text("\n".join(row.rpartition(" ")[0] for row in rows), "utf-8")
        return evaluation_text(evaluated(more, against="perfect")).splitlines()[3]

    assert verdict(0).startswith("The difference may be chance")
    assert verdict(30) == "perfect is better on this text (p < 0.001)"
