"""Countries, their adjectives, and the larger regions that follow a town's name."""

from gateway.text.lexicon.words import pairs, words

NATIONALITIES = pairs("""
    afghan=afghanistan albanian=albania algerian=algeria american=united_states angolan=angola
    argentine=argentina argentinian=argentina armenian=armenia australian=australia austrian=austria
    azerbaijani=azerbaijan bangladeshi=bangladesh belarusian=belarus belgian=belgium
    bolivian=bolivia bosnian=bosnia brazilian=brazil british=united_kingdom bulgarian=bulgaria
    cambodian=cambodia cameroonian=cameroon canadian=canada chilean=chile chinese=china
    colombian=colombia croatian=croatia cuban=cuba cypriot=cyprus czech=czech_republic
    danish=denmark dutch=netherlands ecuadorian=ecuador egyptian=egypt english=england
    estonian=estonia ethiopian=ethiopia filipino=philippines finnish=finland french=france
    georgian=georgia german=germany ghanaian=ghana greek=greece haitian=haiti hungarian=hungary
    icelandic=iceland indian=india indonesian=indonesia iranian=iran iraqi=iraq irish=ireland
    israeli=israel italian=italy jamaican=jamaica japanese=japan jordanian=jordan kazakh=kazakhstan
    kenyan=kenya korean=korea south_korean=south_korea latvian=latvia lebanese=lebanon libyan=libya
    lithuanian=lithuania malaysian=malaysia maltese=malta mexican=mexico mongolian=mongolia
    moroccan=morocco nepalese=nepal new_zealander=new_zealand nigerian=nigeria norwegian=norway
    pakistani=pakistan palestinian=palestine peruvian=peru polish=poland portuguese=portugal
    puerto_rican=puerto_rico romanian=romania russian=russia saudi=saudi_arabia scottish=scotland
    senegalese=senegal serbian=serbia singaporean=singapore slovak=slovakia slovenian=slovenia
    somali=somalia south_african=south_africa soviet=soviet_union spanish=spain sri_lankan=sri_lanka
    sudanese=sudan swedish=sweden swiss=switzerland syrian=syria taiwanese=taiwan tanzanian=tanzania
    thai=thailand tunisian=tunisia turkish=turkey ugandan=uganda ukrainian=ukraine uruguayan=uruguay
    uzbek=uzbekistan venezuelan=venezuela vietnamese=vietnam welsh=wales yugoslav=yugoslavia
    zambian=zambia zimbabwean=zimbabwe
""")
# Other ways to write a country's name, without full stops.
SHORT_FORMS = pairs("""
    us=united_states usa=united_states united_states_of_america=united_states uk=united_kingdom
    ussr=soviet_union uae=united_arab_emirates
""")
STATES = frozenset(
    name.replace("_", " ")
    for name in words("""
    alabama alaska arizona arkansas california colorado connecticut delaware florida georgia hawaii
    idaho illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan
    minnesota mississippi missouri montana nebraska nevada new_hampshire new_jersey new_mexico
    new_york north_carolina north_dakota ohio oklahoma oregon pennsylvania rhode_island
    south_carolina south_dakota tennessee texas utah vermont virginia washington west_virginia
    wisconsin wyoming ontario quebec alberta british_columbia queensland new_south_wales
    """)
)
COUNTRIES = frozenset(NATIONALITIES.values()) | frozenset(SHORT_FORMS)
REGIONS = COUNTRIES | STATES | words("africa america asia europe")
