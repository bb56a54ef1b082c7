"""Places inside words where a corpus's entities may begin or end. These patterns run on shapes."""

import re

_LETTER = "[A-Za-zÀàª¨]"

CUTS = {
    "elision": re.compile(rf"(?<={_LETTER}')(?={_LETTER})"),  # l' OMS
    "suffix": re.compile(rf"(?<=[\w¨])(?='{_LETTER})"),  # Ankara 'da
    "digits": re.compile(rf"(?<=\d)(?={_LETTER})|(?<={_LETTER})(?=\d)"),  # 500 mg
}
