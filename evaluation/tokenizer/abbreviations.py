"""Words that keep their full stop, as found by giving the official tokenizer a dictionary."""

TITLES = """
    adj adm adv alex assoc asst atty attys ave brig capt cf cie cmdr col comdr cpl dept det dr drs elec ens ft gen gov
    govs hon insp invt jos lieut lt maj messrs mlle mme mr mrs ms msgr mt natl pfc ph pres prof profs pvt rep reps rev
    sen sens sfc sgt spc st ste supt supts treas vs wm a.k.a
"""
ENDINGS = """
    al ala apr ariz assn aug bancorp bhd bldg blvd bros calif co colo conn corp cos ct dak dec ed.d esq est etc ext feb
    fla fri ga inc ind intl jan jr jul jun kan kans ky ltd mar md mich minn mo mon mont neb nev nov oct okla penn ph.d
    plc rd rt sep sept seq sq sr sys tel tenn thu thurs tue tues univ va vt wed wis wisc wyo
"""  # these may close a sentence
STATES = "ark az del ill la mass miss ore pa tex wash"  # only with a capital
BEFORE_NUMBERS = "art ca fig figs no nos op pp prop"
SENTENCE_OPENERS = """
    a about according additionally after an as at but earlier he her here however if in it last many more mr. ms. now
    once one other our she since so some such that the their then there these they this we what when while yet you
"""  # with a capital, after a single letter and a stop, they show that the letter was no initial
FILE_TYPES = """
    bat bmp c cgi class cpp dll doc docx exe gif gz h htm html jar java jpeg jpg mov mp3 pdf php pl png ppt ps py sql
    tar txt wav x xml zip
"""
FUSED = "cannot gimme gonna gotta lemme wanna"  # split after three letters
