"""Nouns that say what kind of thing a phrase names."""

from gateway.text.lexicon.words import words

SERVICES = words("service microservice api server daemon gateway")
TOOLS = words("tool cli utility compiler linter editor")
PROJECTS = words("project repo repository")
GROUPS = words("team squad group department guild committee crew")

# Specific enough to be an entity alone: "the scheduler".
TECHNICAL = (SERVICES | TOOLS | PROJECTS | GROUPS) | words("""
    app application backend frontend bot broker bucket bus cache cluster component controller
    dashboard database db datastore engine exporter importer framework handler index job ledger
    library module monolith pipeline platform plugin portal proxy queue registry replica router
    runner scheduler schema sdk store system table topic warehouse website worker balancer firewall
    interface protocol client agent collector consumer producer parser network package endpoint
    webhook indexer renderer migration runbook region layer vault
""")
# After a lower-case word these end its name ("billing API"); other capitals start a new one.
GENERIC_ACRONYMS = words("""
    API APIs DB UI SDK CLI VM VPC VPN CDN DNS CI ETL URL ID CSV IP PDF PR SLA SLO UX CRM CPU RAM
    HTTP README FAQ
""")

# "The Postgres database" is Postgres, and "the city of Oslo" is Oslo.
CLASSIFIERS = words("""
    service database library framework tool project repo repository module component system app
    cluster server package platform language company city town village state country county region
    province district island river building film book novel series ship people protocol
""")
# A name is the same thing with one of these, or of `SITES`, as without it: "Frankfurt cluster".
KINDS = words("""
    service microservice api app application cluster database db framework library platform project
    instance repo repository server stack system tool
""")
SITES = words("region zone office site campus centre center datacenter plant")
# These too only say what a name is: "the Redis pod", and after an identifier "the `DEBUG` flag".
RUNNING = words("component container deployment module package pod")
IDENTIFIED = RUNNING | words("""
    account branch bucket chart channel class command cookie directory field file flag folder
    function image job namespace queue region script setting table topic variable workflow
""")
# What is kept in one of these is kept by the product that it is named for: "an NFS share".
HOLDERS = RUNNING | words("account disk instance share volume")
# "The company", after a company has been named.
STAND_INS = words("""
    documentary drama comedy thriller opera
    service project tool system app application library module component company firm team film
    workflow repo repository package
    movie song album book novel series show band building school university college institute
    airport ship car character magazine game organisation organization club hotel museum
""")
PLACE_KINDS = words("city town village state country county region province island capital")

# Never worth an entity of their own.
VAGUE = words("""
    data content quarter page document section
    thing stuff way lot bit kind sort type number amount part rest one other time day week month
    year hour minute second morning afternoon evening night weekend moment while today age end start
    beginning fact idea reason result example case problem issue question answer point place name
    life career work help attention care use need change detail information people person man woman
    side order total course addition general particular matter role term effort sense chance fun
    love home lunch dinner coffee break mistake progress sure true false level latter former
    following above below nothing approval review fix update look love improvement success
""")
# Nor is a phrase that ends in one of these.
MEASURES = words("""
    length height width weight size metre meter mile litre liter millimetre kilometre kilometer
    tonne foot feet percent number amount time day week month year hour minute second thing stuff
    way reason cause one
""")
# A title made of these names a kind or a part of a text, not its subject.
PARTS = words("""
    note notes minutes overview summary introduction intro background context detail details status
    usage reference references link links agenda item items update updates misc general readme
    changelog step steps next conclusion log journal faq about description purpose scope appendix
    discussion results consequences resolution outcome index home quickstart stats
    statistics example examples untitled title
""")
# Nor do these name the subject of a section, though a whole page may be about one.
SECTIONS = PARTS | words("""
    meeting dependency dependencies ownership owner owners architecture design history setup
    installation configuration action actions decision decisions operations deployment monitoring
    contact contacts people team teams service services weekly daily standup sync retro goals risks
    timeline early life career biography personal plot cast legacy requirements components open
    runbook handbook handover onboarding postmortem report facts troubleshooting getting started
    works known issues limitations license licence contributing testing tests security performance
    incident incidents alerts support responsibilities meta contents copyright screenshots
""")

ORGANISATIONS = words("""
    university college school institute academy faculty department ministry council association
    federation society company corporation inc ltd llc gmbh corp co group bank party army navy force
    agency commission committee foundation union league club church hospital museum library senate
    parliament congress house court office bureau board studio studios pictures records press labs
    works motors airlines systems technologies industries international centre center assembly
""")
PLACES = words("""
    city county township province state states republic kingdom empire territory district region
    island islands isle river lake sea ocean bay gulf mount mountain valley park street road avenue
    square airport station base port bridge building tower hall castle palace hotel cathedral
    stadium campus coast beach
""")
EVENTS_AND_WORKS = words("""
    battle war siege treaty order award prize medal cross festival register act book history journal
    games cup championship revolution
""")
# "School of Art and Design" is one name; "King of Spain and Ada" is two.
NAMED_FOR_SUBJECTS = words("school institute academy faculty department ministry college museum")
CODE_EXTENSIONS = words("""
    py js ts tsx jsx go rs java kt rb php c h cpp cs sh sql toml ini cfg conf env xml css lock tf
    proto
""")
FILE_EXTENSIONS = CODE_EXTENSIONS | words("md txt rst json yaml yml html csv pdf docx log")
# With those of `verbs.AGENTS`: "Contact: Ada" says that Ada is the contact of the title above.
ROLES = words("lead contact approver assignee decider attendee participant")
# As a label, these only mark a remark, or say nothing of what a thing has to do with others.
REMARKS = words("""
    note notes nb warning caution important tip hint example examples see info update edit status
    state date created updated modified time title name id description desc summary comment
    comments details version kind type layout slug permalink apiversion meta contents copyright
""")
# The value of a label that ends in one of these is no thing: "API version", `DB_PASSWORD`.
SETTINGS = words("""
    version number prefix default string password passphrase passwd pass pwd secret token key apikey
""")
# Under these headings a decision record says what was decided.
DECIDED = words("decision decisions consequences resolution outcome")
# What a heading that ends in one of these names, its document is about.
SUMMING_UP = words("summary overview happened cause trigger impact")
# What a report is about, so that "the outage" is its title.
REPORTED = words("incident outage decision adr")
# A title with one of these is a report's.
MISHAPS = words("incident outage disruption downtime postmortem post-mortem")
# "Atlas runbook" is about Atlas.
DOCUMENT_KINDS = words("notes overview runbook readme handbook documentation docs faq guide")
# A text may leave these off a name: "Dutch" for "Dutch language".
OPTIONAL_ENDINGS = words("language people inc ltd llc corp corporation gmbh jr sr")
INSTITUTIONS = ORGANISATIONS | PLACES | EVENTS_AND_WORKS
NUMBERED = words("port server node host shard cluster region zone rack room ticket issue version")
UNITS = words("kb mb gb tb kib mib gib tib utc gmt cet est pst am pm usd eur gbp cpus ghz")
