def test_dependencies_link_segmented_content_words(resources):
    [dependencies] = resources.parser.parse([resources.segmenter.segment("図書館で 古い本を 借りました。")])
    assert {(edge.relation, edge.head.lemma, edge.child.lemma) for edge in dependencies} == {
        ("obl", "借りる", "図書館"),
        ("acl", "本", "古い"),
        ("obj", "借りる", "本"),
    }
