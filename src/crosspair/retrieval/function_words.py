"""Words that hold a sentence together and say nothing of its subject.

Counts alone do not find them all: "what" and "how" are rare in documents, yet open most questions.
"""

_LISTS = {
    "en": """
        a about above after again all also although am an and any anyone anything are as at be because been before being
        between both but by can could did do does doing done during each either else for from had has have having he her
        here him his how however i if in into is it its itself many me might more most much must my neither no nor not
        of off on only onto or other our ought out over own s same shall she should so some someone such than that the
        their them then there these they this those through thus to too under until upon very was we were what when
        where whether which while who whom whose why will with within without would yet you your
    """,
    "de": """
        aber als am an auch auf aus bei bis da das dass dem den denn der des die diese diesem diesen dieser dieses durch
        ein eine einem einen einer eines er es für gibt haben hat hatte hatten ich ihr ihre im in ist kann können man
        mit nach nicht noch nur oder sein seine sich sie sind so über um und vom von vor wann war waren warum was welche
        welchem welchen welcher welches wem wen wenn wer werden wessen wie wir wird wo wurde wurden zu zum zur
    """,
    "es": """
        a al como cómo con cual cuál cuáles cuando cuándo cuánta cuántas cuánto cuántos de del donde dónde el él ella en
        entre era eran es esa ese esta está están estas este estos fue fueron ha han hay la las le lo los más no o para
        pero por que qué quien quién quiénes se ser si sin sobre son su sus un una uno y ya
    """,
    "fr": """
        a à au aux avec c ce ces cet cette combien comme comment d dans de des du elle elles en est et était été être il
        ils j je l la le les leur leurs lui mais n ne nous on ont ou où par pas plus pour pourquoi qu quand que quel
        quelle quelles quels qui quoi s sa se ses son sont sur un une vous y
    """,
    "it": """
        a ai al alla anche che chi ci come con cosa da dal dalla degli dei del dell della delle di dove e è era gli ha
        hanno i il in l la le lo ma nel nella non o per perché più qual quale quali quando quanti quanto questa questo
        si sono su sua suo tra un una uno
    """,
    "nl": """
        aan als bij dan dat de deze die dit door een en er had hebben heeft het hij hoe hoeveel hun ik in is kan maar
        met naar niet of om ook op over te tot uit van voor waar waarom wanneer waren was wat we welk welke werd wie
        worden wordt ze zich zij zijn
    """,
    "pt": """
        a à ao aos as com como da das de do dos e é ela ele em entre era essa esse esta está este foi foram mais mas na
        não nas no nos o onde os ou para pela pelo por quais qual quando quantos que quem são se ser seu sua um uma
    """,
    "ru": """
        а бы был была были было в во где да для до его ее её если же за и из или их к как какая какие какое какой когда
        кто ли мы на не но о об он она они от по почему при с сколько со так то у чем что это этот я
    """,
    "zh": """
        的 了 是 在 和 与 及 或 被 把 吗 呢 这 那 哪 谁 什 么 什么 哪个 哪些 哪里 多少
        为什 为什么 什么样 哪种 哪位 哪儿 多久 何时 如何 怎么 怎样 一个 这个 这些
    """,
}

FUNCTION_WORDS = {language: frozenset(words.split()) for language, words in _LISTS.items()}
IN_ANY_LANGUAGE = frozenset[str]().union(*FUNCTION_WORDS.values())
