"""Words that show a name to be a person's."""

from gateway.text.lexicon.words import words

FORMS_OF_ADDRESS = words("mr ms miss dr prof cllr")
TITLES = words("""
    professor president senator governor mayor chancellor minister commander captain colonel
    lieutenant sergeant judge councillor executive ceo cto cfo coo
""")
# Left out of the name, so that "Dr. Okafor" and "Okafor" are one entity.
HONORIFICS = FORMS_OF_ADDRESS | TITLES
# Kept in the name, which may go on with "of": "Duchess of Parma".
RANKS = words("""
    mrs mrs.
    king queen prince princess duke duchess earl count countess baron baroness lord lady sir dame
    emperor empress archduke archduchess marquess marquis margrave viscount viscountess elector
    landgrave sultan tsar pope bishop archbishop saint
""")
RELATIVES = words("""
    father mother son daughter child parent brother sister sibling wife husband spouse partner uncle
    aunt nephew niece cousin grandfather grandmother grandson granddaughter widow consort friend
    colleague boss mentor
""")
OCCUPATIONS = words("""
    activist actor actress admiral analyst animator architect aristocrat artist astronaut athlete
    attorney author banker barrister biologist boxer businessman businesswoman cartoonist chef
    chemist choreographer cinematographer citizen coach comedian composer conductor courtier
    cricketer critic cyclist dancer designer developer diplomat director doctor drummer economist
    engineer entertainer entrepreneur explorer filmmaker footballer founder guitarist historian
    illustrator industrialist intern inventor journalist judge knight lawyer leader librettist
    lyricist maintainer man mathematician merchant model monarch musician national noble nobleman
    noblewoman novelist nurse officer painter peer person philanthropist philosopher photographer
    physician physicist pianist pilot player playwright poet politician presenter president priest
    professor programmer psychologist rapper researcher revolutionary ruler scholar scientist
    screenwriter sculptor singer singer-songwriter skier socialite sociologist soldier songwriter
    statesman student surgeon swimmer teacher theologian translator violinist vocalist woman
    wrestler writer
""")
# Held in an organisation, which may be named first: "Acme spokesman Olav Berg".
POSITIONS = words("""
    member employee engineer veteran citizen national resident spokesman spokeswoman spokesperson
    chairman chairwoman chair executive officer official co-founder graduate alumnus
""")
# These are people in a biography and software in a team's notes.
AMBIGUOUS_OCCUPATIONS = words("producer editor manager publisher operator")

# Common given names, with the pronoun that usually goes with each.
SHE_NAMES = words("""
    ada aisha alexandra alice amanda amy ana angela ann anna anne barbara beth betty carla carmen
    carol caroline catherine charlotte chloe christine claire clara deborah diana donna dorothy
    elena elizabeth ella ellen emily emma erin eva eve fatima fiona grace hannah heidi helen ines
    ingrid irene isabel jane janet jennifer jessica judy julia julie karen kate katherine laura
    leila lena linda lisa louise lucy margaret maria marie marta martha mary maya mei melissa mia
    michelle nadia nancy natalie nicole nina nora olga olivia patricia paula priya rachel rebecca
    rita rosa ruth samantha sandra sara sarah sofia sophia sophie susan tara tina wendy zoe
""")
HE_NAMES = words("""
    aaron abdul adam adrian ahmed alan albert alberto alexander alfred ali amir andreas andrew andy
    anthony antonio arjun arthur ben benjamin bill bob brian bruce bruno carl carlos charles
    christopher dan daniel dave david deepak dennis diego dmitri donald douglas edward eli eric erik
    ethan felix fernando francesco francis frank fred frederick gabriel gary george giovanni greg
    hans harold harry hassan henri henry hiroshi hugo ian ibrahim igor isaac ivan jack jacob jacques
    james jason javier jeff jim joe johann john jonas jonathan jorge jose josé joseph joshua juan
    karl keith kenji kevin kofi lars leo liam linus louis lucas luis luke marco marcus mario mark
    martin matt matthew michael michel miguel mike mohammed muhammad nathan nicholas nick noah
    oliver omar oscar otto pablo patrick paul pedro peter philip pierre rahul raj ralph ravi raymond
    richard robert roberto roger ronald ryan samuel sanjay scott sean sergei simon stefan stephen
    steve steven ted theo thomas tim timothy tom tomas tony victor vincent walter william wolfgang
    yusuf
""")
GIVEN_NAMES = (SHE_NAMES | HE_NAMES) | words("""
    alex andrea charlie chen chris claude dana jan jean joan kim lee li max sam wei yuki
""")
# Roles that are often capitalised: "Head of Design", "Prime Minister of Norway".
OFFICES = TITLES | words("""
    head dean rector principal chairwoman treasurer chief director manager chairman chair secretary
    member founder vp
""")
# Whoever is described by one of these holds it.
POSTS = (OFFICES - {"member", "founder"}) | words("officer lead coordinator administrator")
# A vice president is not the president.
LESSER_GRADES = words("vice deputy assistant aspiring")
OFFICE_GRADES = words("prime vice deputy chief senior acting managing general")
