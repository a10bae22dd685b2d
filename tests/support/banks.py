from dataclasses import replace

from generator.model import Bank, Choice, Furigana, Passage, Question


def make_question(**changes):
    fields = {
        "id": "q1",
        "kind": "vocabulary",
        "level": "N5",
        "line": 1,
        "before": "のどが渇いたので、水を",
        "after": "。",
        "answer": "飲みました",
        "distractors": (Choice("洗いました"), Choice("着ました"), Choice("書きました")),
        "spares": (Choice("歌いました"), Choice("消しました")),
    }
    return Question(**fields | changes)


def make_bank(*questions, title="第3課"):
    return Bank(title, questions or (make_question(),))


def make_passage(text="雨が降ったので、傘を買った。", words=("降った", "傘"), **changes):
    """Return a passage question for the last occurrence in `text` of each of `words`."""
    passages = [Passage(text, text.rindex(word), text.rindex(word) + len(word)) for word in words]
    return [
        make_question(id=f"p{number}", before="", after="", answer=word, passage=passage, **changes)
        for number, (word, passage) in enumerate(zip(words, passages, strict=True), start=1)
    ]


def make_questions_of_every_kind():
    furigana = (Furigana(0, 1, "みず"),)
    furigana_fields = {"distractors": (Choice("水", furigana=furigana), Choice("あ", feedback="ちがう"), Choice("い"))}
    return make_bank(
        make_question(
            id="v", before="水を", before_furigana=furigana, hint="drink", feedback="to drink", credits=("JMdict",)
        ),
        make_question(id="r", kind="reading", level="N2", focus="飲む", answer="のむ", also_accepted=("着ました",)),
        make_question(id="o", kind="orthography", focus="のむ", answer="飲む", **furigana_fields),
        make_question(id="j", kind="particle", before="Ａ：本\nＢ：水", answer="を"),
        *make_passage(),
        *(
            replace(question, id=f"r{question.id}")
            for question in make_passage("雪が降った。傘がない。", **furigana_fields)
        ),
    )


HOSTILE_PIECES = [*"~=#{}:\\%<&>\"'/あ𠮟～　 ", *"-> // [html] [b1] ]]> \\n &amp; <b> &&058; {1:MCS:=a~b} {#1}".split()]
