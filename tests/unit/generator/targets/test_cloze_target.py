import pytest

from generator.errors import NoQuestionError


@pytest.mark.parametrize(
    ("line", "word", "option"),
    [
        ("水を【飲みました】。", "洗う", "洗いました"),
        ("本を【読んでいます】。", "書く", "書いています"),
        ("水を【飲み】ます。", "食べる", "食べ"),
        ("本を【読ん】でください。", "遊ぶ", "遊ん"),
        ("本を【読ん】でください。", "書く", None),
        ("ここで少々【お待ちください】。", "読む", "お読みください"),
        ("英語が【話せます】。", "食べる", "食べられます"),
        ("車に【気をつけて】ください。", "乗る", "乗って"),
        ("荷物が【重くて】困った。", "いい", "よくて"),
        ("【静かな】部屋で寝る。", "便利", "便利な"),
        ("ホテルを【予約した】。", "説明", "説明した"),
        ("ほんを 【かりました】。", "泳ぐ", "およぎました"),
        ("あめですから 【かさ】を もって いきます。", "カメラ", "カメラ"),
    ],
)
def test_an_option_is_inflected_and_written_like_the_key(resources, locate_marked_target, line, word, option):
    assert locate_marked_target(line).format_option(resources.lexicon.find(word)) == option


@pytest.mark.parametrize(
    ("line", "grammatical", "ungrammatical"),
    [
        ("ホテルを【予約】した。", "説明", "机"),
        ("【静か】な部屋で寝る。", "便利", "やはり"),
        ("【元気】な子が来た。", "親切", "天気"),
        ("デパートで【買い物】しました。", "散歩", "財布"),
        ("【たぶん】明日は雨でしょう。", "ゆっくり", "一緒"),
        ("【本】を読む。", "机", "静か"),
        ("両親と【相談】した。", "約束", "結果"),
        ("窓を【開けた】。", "洗う", "走る"),
        ("窓を【開けた】。", "開く", "閉まる"),
        ("ボタンを押した。【すると】、ドアが開いた。", "しかし", "歩く"),
        ("【さっさと】帰りなさい。", "ゆっくり", "机"),
        ("【昨日】、駅で会った。", "来週", "机"),
        ("【ゆっくり】と歩く。", "はっきり", "必ず"),
        ("雨だ。【しかし】、出かける。", "だから", "必ず"),
    ],
)
def test_only_grammatical_words_are_accepted(resources, locate_marked_target, line, grammatical, ungrammatical):
    target = locate_marked_target(line)
    assert target.accepts(resources.lexicon.find(grammatical))
    assert not target.accepts(resources.lexicon.find(ungrammatical))


@pytest.mark.parametrize("reading", ["からい", "つらい"])
def test_the_teachers_reading_decides_the_word(locate_marked_target, reading):
    assert locate_marked_target(f"これは【辛い({reading})】です。").key.reading == reading


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("水を【】【飲む】。", "empty_mark"),
        ("水【を】飲む。", "not_vocabulary"),
        ("【田中】さんに会う。", "not_vocabulary"),
        ("毎日【新聞を読む】。", "several_words"),
        ("【ポルペッサ】を食べる。", "unknown_word"),
    ],
)
def test_an_untestable_mark_raises_with_its_code(locate_marked_target, line, code):
    with pytest.raises(NoQuestionError) as error_info:
        locate_marked_target(line)
    assert error_info.value.code == code
