"""Number expressions in Chinese, simplified and traditional. Full-width forms have been folded by now.

Text has no spaces to show where a word ends, so many forms list the neighbours that make another word.
"""

from nerkit.text.ranges import HAN

_DASH = "[-–—~至到]{1,2}"

# Amounts
_DIGIT = "[〇○零一二三四五六七八九]"
_UNITS = "[一二三四五六七八九]"
_NUMERAL = "[〇○零一二两兩三四五六七八九十百千万萬亿億壹贰貳叁參肆伍陆陸柒捌玖拾佰仟]"
_SCALE = "[十百千万萬亿億]"
_ARABIC = r"\d++(?:,\d{3}(?!\d)){0,6}+(?:[.·]\d++)?+"
_NUMBER = (
    rf"(?:{_ARABIC}|[数數几幾]{_SCALE}|{_NUMERAL}{{1,20}}+(?:[点點·.]{_DIGIT}{{1,6}}+)?+)"
    rf"(?: ?[多余餘几幾]?{_SCALE}{{1,3}}+(?:\d{{1,4}}+|{_NUMERAL}{{1,9}}+)?+){{0,3}}+[多余餘几幾来]? ??"
)
_RANGE = rf"(?:{_ARABIC}{_DASH})?{_NUMBER}"

# Money
_COUNTRY = "(?:[美欧歐日港澳加韩韓]|新加坡|新西兰|新|瑞士|法国|德国|瑞典|丹麦|澳大利亚|加拿大|意大利)"
_CURRENCY_NAME = "(?:人民[币幣]|新?[台臺][币幣]|港[币幣]|美金)"
_CURRENCY = (
    rf"(?:{_COUNTRY}?(?:[元圆圓]|法郎|[马馬]克|克朗|里拉)|{_CURRENCY_NAME}|英?[镑鎊]|[卢盧][布比]"
    "|比索|泰?[铢銖]|美分|便士|先令|第纳尔|澳门元|[块塊毛角分][钱錢])"
)
_NOT_YUAN = "(?![旦宵化论論素首老帅帥件气氣朝代]|[一二]次|(?<=元)年(?![薪收]))"
_CHANGE = rf"(?:(?:\d|{_UNITS})[角毛](?:(?:\d|{_UNITS})分?)?)?"
_MONEY = [
    rf"(?:{_CURRENCY_NAME} ?)?(?:[$£€¥] ?)?(?<!第){_RANGE}{_CURRENCY}{_NOT_YUAN}{_CHANGE}{_CURRENCY_NAME}?",
    rf"(?:{_CURRENCY_NAME}|(?:US|HK|NT)?[$£€¥]|RMB) ?{_NUMBER}",
    rf"(?:\d|[两兩]|{_UNITS})(?:[块塊](?:\d|{_UNITS})(?:毛\d?|(?![{HAN}]))|毛(?![{HAN}]))",
    # 块 also counts pieces, so it needs an amount in digits or tens, and no noun after it.
    rf"(?=\d|[几幾]?{_NUMERAL}{{0,3}}{_SCALE}){_NUMBER}[块塊][\d五]?"
    rf"(?![{HAN}](?<![的了吧啊呢哈呀啦嘛哦噢喔吗嗎么呗咯哟哇就都才是给給够夠左以一买買还還也多]))",
]

_PERCENT = [
    rf"[百千]分之{_NUMBER}(?:{_DASH}{_NUMBER}(?!分之))?",
    rf"(?:[负負]|(?<![\d%])-)?{_RANGE}(?:[%‰]|[个個]百分[点點])",
    rf"(?<![第十\d唯统之同])(?:两|{_UNITS}{{1,2}})成(?:半|{_UNITS}(?![{HAN}]))?"
    "(?![不员員为為功立长長就绩果本分都年熟品])",
]

# Times
_SIXTY = rf"(?:[0-5]?\d|[二三四五]?十{_UNITS}?|[零〇]?{_UNITS})"
_HOUR = rf"(?:2[0-4]|[01]?\d|二十[一二三四]?|十{_UNITS}?|[零两兩]|{_UNITS})"
_PART_OF_DAY = "(?:凌晨|清晨|早[上晨]|[上中下]午|傍晚|晚[上间間]?|夜[里裡间間]|[深午半]夜|[今明昨][早晚晨夜])"
_MINUTES = rf"(?:{_SIXTY} ?分(?![钟鐘之])(?:{_SIXTY}秒)?|半|[一三]刻|整|多?[钟鐘])"
_CLOCK = r"(?:2[0-4]|[01]?\d)[:∶][0-5]\d(?::[0-5]\d)?"
_TIME = [
    rf"{_PART_OF_DAY} ?(?:{_CLOCK}|{_HOUR} ?[点點时時](?: ?{_MINUTES}|[0-5]\d|[二三四五]十五?|多)?)",
    rf"(?<![第.]){_HOUR} ?[点點时時] ?{_MINUTES}",
    # Alone, 点 is also a point of an argument or of an index, and 一点 is "a little".
    rf"(?<![第.这這那了涨跌])(?:2[0-4]|[01]?\d) ?(?:[点點](?:[0-5]\d|多)?|[时時])"
    rf"(?![意建要原内击子心评代期间]|{_NUMERAL}{{2}})",
    rf"(?<![第这這那有下几幾]|{_NUMERAL})(?:十[一二]?|[五六七八九]|[两三四](?=.[多起到才就睡见見]))[点點]多?"
    rf"(?![意建要原内希]|{_NUMERAL})",
    rf"(?<=日){_HOUR}[时時]",
    "(?<!如)[今明昨][晚早晨]|[今昨]夜",
]

# Dates
_REIGN = (
    "(?:民[国國]|明治|大正|昭和|平成|令和|[贞貞][观觀]|[开開]元|洪武|永[乐樂]|宣德|正[统統德]"
    "|成化|弘治|嘉靖|隆[庆慶]|[万萬][历曆]|天[启啟]|崇[祯禎]|[顺順]治|康熙|雍正|乾隆|嘉[庆慶]"
    "|道光|咸[丰豐]|同治|光[绪緒]|宣[统統])"
)
_TO_99 = rf"(?:\d\d?|{_UNITS}?十{_UNITS}?|{_UNITS})"
_ERA = r"(?:[公西]元前?|(?<![之以目此提年])前(?=\d{3})|(?<=[-–—~至(])前)"
_FOUR_DIGITS = r"(?:1\d|20)\d\d"
_YEARS = [
    rf"{_ERA} ?(?:\d{{1,4}}|{_NUMERAL}{{1,5}}) ?年",
    rf"(?:{_FOUR_DIGITS} ?{_DASH} ?)?{_FOUR_DIGITS} ?(?:[财財]政?)?年",
    rf"[一二](?:{_DIGIT}|[oΟ0]){{3}}年|0\d年|[零〇]{_UNITS}年|九{_DIGIT}年",
    r"(?<![近约約达達了])9[1-9]年(?!前)|[6-9]\d年(?=\d\d?月)",
    r"(?<![近约約达達了])\d\d(?:[1-9]年|0年(?=[,)]))",
    rf"{_REIGN}(?:元|\d{{3}}|{_TO_99})年",
    # Any reign, if the Western year follows in brackets.
    rf"[{HAN}]{{2}}(?<!{_NUMERAL})(?<![年至])(?:元|(?!\d){_TO_99})年(?=\((?:公元)?前?\d)",
    "(?<![如至当])[今去明]年|(?<![之以目此提\\w])前年(?![度初底])",
]
_YEAR = rf"(?:{'|'.join(_YEARS)})(?:度(?![过過假]))?(?![级級]|代(?![表理替])|[多之的]?[历歷]史|之久)"
_MONTH = rf"(?:(?:1[0-2]|0?[1-9]|十[一二]?|{_UNITS}|[正元腊臘]) ?月(?:份|(?![饼餅亮球光])))"
_DAY_NUMBER = rf"(?:3[01]|[12]\d|0?[1-9]|三十一?|二?十{_UNITS}?|廿?{_UNITS})"
_DAY = rf"(?:(?:{_DAY_NUMBER}[-–—~])?{_DAY_NUMBER} ?[日号號]|初(?:十|{_UNITS}))"
_QUARTER = "(?:第?[一二三四1-4]季度|[上下]半年)"
_NEAR = "(?:(?<![日基成资])本|(?<![以之加晚早])[上下][个個]?|[这這][个個]?)"
_WEEKDAY = r"(?:(?:星期|[礼禮]拜|(?<![\d一两二三四每])[周週](?!.[次个個度百千]|天))[一二三四五六日天])"
_DATE = [
    rf"{_YEAR}(?: ?{_MONTH}(?: ?{_DAY}{_WEEKDAY}?)?|{_QUARTER})?",
    rf"(?<![第个個])(?:[农農][历曆])?{_MONTH}"
    rf"(?: ?{_DAY}{_WEEKDAY}?|(?:十五|二十{_UNITS}?|三十)(?!{_NUMERAL}))?",
    rf"{_NEAR}月{_DAY}?",
    rf"(?:{_ERA}?{_TO_99}|上[个個]?|本)世[纪紀](?:的?{_TO_99}年代)?",
    rf"(?:(?:1\d|20)?\d0|{_UNITS}{{1,2}}十|一九{_UNITS}[〇○零])年代",
    rf"{_NEAR}?{_WEEKDAY}",
    rf"大年(?:三十|{_DAY})",
    rf"{_NEAR}(?:[周週](?![围圍边邊年期])末?|星期)",
    rf"(?<![第每]|{_NUMERAL})(?![一二三]日){_DAY_NUMBER}日(?![元圆圓内內游遊本报報]|[以之]内)",
    _QUARTER,
    rf"{_NUMBER}(?:年|[个個]多?月|天|[周週])前(?![后後往])",
    "(?<![如至当发说文表声证聪光])[今明昨][天日儿](?![本子童])",
    "(?<![之以目提])前天|(?<![之以然最])[后後]天(?![的性])",
    rf"(?:19|20)\d\d\.(?:1[0-2]|0?[1-9])(?![.\d万萬亿億米吨人点公平千a-z%])(?=.?.?[{HAN}]|[-–—~])",
]

FORMS = {"MONEY": _MONEY, "PERCENT": _PERCENT, "TIME": _TIME, "DATE": _DATE}
# How the forms can begin. Most characters fail this, which saves trying each form on them.
_FIRST = (
    r"[-\d$£€¥UHNR负負大数數几幾人新台臺港美凌清早上中下傍晚夜深午半今明昨"
    "公西前后後去本这這农農正元腊臘第星礼禮周週廿]"
)
_IN_NUMBER = rf"(?<=\d)\d|(?<=\d[.·])\d|(?<={_NUMERAL}{_NUMERAL}){_NUMERAL}{{4}}"
START = rf"(?={_FIRST}|{_NUMERAL}|..(?:元|\d|{_NUMERAL}){{1,3}}年)(?!{_IN_NUMBER})"
END = r"(?<! )(?!(?<=\d)\d)"
