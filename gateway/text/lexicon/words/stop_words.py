"""Words that are never a topic: small talk in English, and function words of other languages."""

from gateway.text.lexicon.words import words

SMALL_TALK = words("""
    that hers ours yours theirs mine myself yourself ourselves cannot let lets thank sorry sure
    wow oh ah um hmm yeah yep nope bye goodbye morning evening cool awesome fine right wrong
    thing things stuff way ways lot lots bit kind sort one ones time times best better worse old
    able wrong important interested possible gonna wanna dear welcome far enough whatever
""")
# Verbs by which people ask and tell, in their base form. They are seldom the thing asked about.
LIGHT_VERBS = words("""
    ask come describe discuss explain feel find get give go happen hate hear help hope keep know
    like live look love make mean mention need prefer put recall recommend remember remind say see
    seem show speak suggest take talk tell think try understand use want wonder
""")
# One list a language. A text is read with the list that fits it best, since "die" and "son" are
# topics in English.
OTHER_LANGUAGES = (
    words("""
        el la los las un una unos unas de del al a en con por para sobre sin y o pero que qué cómo
        como cuál cuándo cuando dónde donde quién es son está están hay fue ser mi mis tu su sus
        me te se lo le nos yo no sí muy más este esta esto eso hola gracias puedo puedes quiero
    """),
    words("""
        le la les un une des du de au aux à en dans sur pour par avec sans et ou mais que qui quoi
        quel quelle quels comment quand où pourquoi est sont être ai a je tu il elle nous vous ils
        mon ma mes ton sa son ses ce cette ces ne pas plus très bonjour merci peux peut l d j qu c
    """),
    words("""
        der die das den dem des ein eine einen einem einer und oder aber in im an am auf aus bei
        mit nach von vom zu zum zur für über ist sind war habe hat haben wird kann ich du er sie
        es wir ihr mein meine mir mich was wie wer wo wann warum welche nicht auch sehr bitte danke
    """),
    words("""
        o a os as um uma de do da dos das em no na nos nas com por para sobre sem e ou mas que qual
        como quando onde quem é são está foi eu você meu minha seu sua se não muito olá obrigado
    """),
    words("""
        il lo la i gli le un uno una di del della dei a al alla da in nel nella con su per e o ma
        che cosa come quando dove chi qual quale è sono ho ha io tu mio mia mi si non ciao grazie l
    """),
    words("""
        de het een van in op aan met voor naar over bij en of maar dat die dit wat hoe wie waar
        wanneer waarom is zijn was heb heeft kan ik je jij hij wij mijn niet ook hallo bedankt
    """),
    words("""
        и в во на с со к по о об от до из за для у при а но или что как где когда кто почему зачем
        какой какая какие такое это этот эта я ты он она мы вы они мне меня мой моя мои наш не ни
        ли же бы да нет был была было есть можно нужно очень привет спасибо пожалуйста расскажи
    """),
    words("""
        ο η το οι τα του της των τον την ένα μια και ή αλλά σε στο στη στην με για από τι πώς πού
        πότε ποιος ποια γιατί είναι να θα δεν μου σου εγώ εσύ αυτό
    """),
    words("""
        في من إلى على عن مع و أو لكن ما ماذا كيف أين متى لماذا هل هو هي أنا أنت نحن هذا هذه ذلك
        التي الذي أن إن كان لا لم قد مرحبا شكرا
    """),
    words("של את על עם אל מה מי איך איפה מתי למה האם זה זאת הוא היא אני אתה לא כן יש אבל או שלי"),
    words("""
        का की के को में से पर ने और या लेकिन क्या कैसे कहाँ कब क्यों कौन है हैं था थी हूँ मैं मुझे मेरा मेरी
        आप हम यह वह एक नहीं भी लिए बारे करें नमस्ते धन्यवाद
    """),
)
# Chinese and Thai have no spaces, so these are cut out wherever they stand. Characters that are
# also part of many nouns are left alone.
UNSPACED = words("""
    为什么 為什麼 什么 什麼 怎么样 怎么 怎麼 怎样 如何 哪里 哪些 哪个 多少
    我们 我們 你们 他们 这个 這個 那个 这些 一个 一下 可以 请问 告诉 关于 關於
    喜欢 喜歡 知道 需要 你好 谢谢 謝謝 没有 但是 因为 所以 如果
    我 你 您 他 她 它 的 了 是 在 和 吗 嗎 呢 吧 很 也 请 把 想 谁 私 何
    อะไร อย่างไร ยังไง ที่ไหน ทำไม เมื่อไหร่ คือ และ หรือ ของ ฉัน ครับ ค่ะ ไหม เป็น สวัสดี ชอบ
""")
KOREAN_PARTICLES = ("에서", "으로", "에게", "은", "는", "을", "를", "의", "에", "가")
KOREAN_VERB_ENDINGS = (
    "니다",
    "니까",
    "세요",
    "해요",
    "어요",
    "아요",
    "나요",
    "가요",
    "예요",
    "에요",
    "줘",
)
KOREAN = words("무엇 뭐 어떻게 왜 언제 어디 누구 나 저 내 제 너 우리 이 그 그리고 대해 안녕")
