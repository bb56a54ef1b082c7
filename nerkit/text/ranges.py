"""Han and its kin, as ranges to put between the brackets of a regular expression."""

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
CJK = f"{HAN}\u2e80-\u30ff\uff00-\uff9f"  # with kana, punctuation and full-width forms
