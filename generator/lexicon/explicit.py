"""Detection of sexual, obscene or abusive English glosses. JMdict leaves many such senses untagged."""

import re

# Regular expressions, each matched against whole words.
_SEXUAL_TERMS = r"""
    sex sex(y|ier|ily|iness|ual|ually|ting|less|lessness) cybersex hypersexual\w* (auto|homo)?erot\w+ porn\w* hentai
    smut\w* lewd\w* obscen\w+ bawdy ribald\w* raunchy risqu[eé] salacious\w* lascivious\w* licentious\w* lecher\w*
    lust(s|ful|ing)? carnal(ity)? libid\w+ horny kinky aphrodisi\w+ nympho(mania\w*)? satyriasis debauch\w*
    promiscu\w+ pervert(s|ed)? fetish\w* (sado)?masochis\w+ sadis\w+ voyeur\w* bdsm s&m sm exhibitionis\w+
    \w+(o|ero)philia(?<!hemophilia)(?<!haemophilia) pa?edophil\w+ pederast\w* catamite\w* lolicon shotacon incest\w*
    intercourse \w*coit(us|al|ion) copulat\w+ fornicat\w+ sodom(y|i[sz]e|ite) fellat\w+ cunnilingus anilingus
    irrumatio masturbat\w+ onanis\w+ orgasm\w* orgy orgies ejaculat\w+ semen foreplay lovemaking deflower\w*
    deflorat\w+ virginity (blow|hand)job\w* threesome bukkake creampie dildos? condoms? strip(tease|per)\w* upskirt
    penis\w* penile micropenis phall(us|ic\w*) glans foreskin vagin(a|as|al) vulva\w? clitor(is|al) labia hymen
    genital(s|ia)? pudend\w+ pubic pubes testicles? scrotum nipples? breasts \w*boobs? boobies titties busty nudes?
    prostitut\w+ whor(e|ing)\w* harlot\w* slut\w* strumpet\w* streetwalker\w* courtesans? concubin\w+ mistress(es)?
    gigolos? pimps? procuress brothels? bordello\w* soapland\w* rap(ed|es|ing|ists?) molest(er|ers|ation|ing)? gropers?
    bestiality boner pre-cum cuckold\w* panties seductress temptress non-virgin semi-erection erectile smegma
    titillat\w+ pee-pee r-18
"""
_PROFANITY = r"""
    \w*fuck\w* (bull|horse|dip)?shit(s|ty|ting|head|less)? piss(ed|es|ing|er)? crap(py)? turds? cunts? twats? pricks
    bitch(es|y|ing)? bastards? (ass|arse)holes? (dumb|smart|bad)ass arse \w+-ass(ed)? dick(head)?s? wank\w* bollocks
    bugger (god)?damn(it)? dammit
"""
_SLURS = r"""
    nigg(er|a)s? negro(es|id)? darkie japs? chinaman gooks? coolies? redskins? half-(breed|caste)s? mulatto\w*
    fag(got)?s? homos poofter\w* trann(y|ies) shemales? retard(s|ed) cripples? midgets? cretins? mongolism hags?
    fatso sissy hussy floozy trollop wench\w* spastics?(?!\s) mongoloids? halfbreeds? squaws?
"""
# Phrases of words that are harmless separately, and words that are explicit only in some contexts.
_PHRASES = (
    r"(blow|hand)[ -]jobs?",
    r"(call|bar|comfort) (girl|wom[ae]n)s?",
    r"(red[- ]light|pleasure|licensed|gay) (district|quarter|area)s?",
    r"(make|makes|making) love",
    r"(sleep|sleeps|sleeping|slept) (with|together|around)",
    r"(go|going) to bed with",
    r"(love|sex) (hotel|doll|juice)s?",
    r"(strip|peep) (show|club)s?",
    r"adult (video|movie|film|toy|book|magazine|entertainment|content|goods|game|shop|site|dvd|anime|museum)s?",
    r"(dirty|blue) (joke|stor(y|ie)|talk|film|movie|old m[ae]n)s?",
    r"(loose|fallen|easy|wanton) (wom[ae]n|girl)s?",
    r"(paid|compensated) dating",
    r"(have|having|get|getting|morning) (an )?erection",
    r"(jerk|jack)(ing)? off",
    r"^erection($| when)",
    r"^(cum|pussy|queer|retard|topless|vibrator|bondage)$",
    r"(japanese|shell|rope|shrimp-tie) bondage",
    r"(anal|butt) plug",
    r"pocket pussy",
    r"(missionary|doggy|cowgirl) (position|style)",
    r"good in bed|easy to bed",
    r"fashion (massage|health)",
    r"intimate (services|bodily)",
    r"(interest in young girls|naked wom[ae]n)",
    r"(surrender|lose) one's chastity",
    r"^(old bag|willy|savages)$",
    r"heavy petting",
    r"indecent (assault|exposure|act)s?",
    r"(male|old|false) virgin(?!')",
    r"ugly (wom[ae]n|girl)s?",
    r"queer \(homosexual",
    r"(?<=\()(slightly )?pejorative",
    r"private parts",
    r"one[- ]night stand",
    r"wet dreams?",
    r"hard-on",
    r"x-rated",
    r"rape(?! (blossom|seed|oil|flower|plant|leaves)| \(Brassica)",
    r"hookers?(?! \(rugby)",
    r"ass(?! \((animal|Equus))",
)
_NEUTRAL_PHRASES = (
    r"(opposite|same|other|either|each|one|both|male|female|fair|of|by|biological)[ -]sex(?! (work|industr|appeal))",
    r"sex (education|ratio|discrimination|chromosome|hormone|difference|determination|distinction)s?",
    r"sexual (harassment|orientation|discrimination|equality|minority|reproduction|identity|dimorphism)",
    r"(social|diplomatic|friendly|commercial|cultural) intercourse",
    r"(oilseed|wild) (rape|ass)",
    r"mistress \(?of (the|a) house",
    r"chicken breasts",
)

_EXPLICIT = re.compile(
    rf"\b({'|'.join([*_SEXUAL_TERMS.split(), *_PROFANITY.split(), *_SLURS.split(), *_PHRASES])})\b", re.IGNORECASE
)
_NEUTRAL = re.compile(rf"\b({'|'.join(_NEUTRAL_PHRASES)})\b", re.IGNORECASE)


def is_explicit(gloss: str) -> bool:
    return bool(_EXPLICIT.search(gloss) and _EXPLICIT.search(_NEUTRAL.sub("", gloss)))
