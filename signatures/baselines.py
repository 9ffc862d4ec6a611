"""The prompts that guidelines are compared with: chain of thought, shots and a cheat sheet."""

import dspy

PHRASES = {
    "step_by_step": "Let's think step by step.",
    "examples": "Here are some examples.",
    "cheat_sheet": "Here is a cheat sheet for this task.",
    "shot": "Question: $question\nAnswer: $answer",
    "worked_shot": "Question: $question\n$working\nAnswer: $answer",
}

# By language: the marks of a question and of its answer, then `step_by_step`, `examples`, `cheat_sheet` and LEAP's
# `heading`. A model translated them. The answer's mark is the one that `languages.py` asks a reply to use.
_TRANSLATED = {
    "de": "Frage: |Antwort: |Denken wir Schritt für Schritt.|Hier sind einige Beispiele.|Merkblatt:|Grundsätze:",
    "es": "Pregunta: |Respuesta: |Pensemos paso a paso.|Estos son algunos ejemplos.|Guía rápida:|Principios:",
    "fr": "Question : |Réponse : |Réfléchissons étape par étape.|Voici quelques exemples.|Aide-mémoire :|Principes :",
    "it": "Domanda: |Risposta: |Ragioniamo passo per passo.|Ecco alcuni esempi.|Promemoria:|Principi:",
    "ja": "質問：|答え：|順を追って考えましょう。|以下は例です。|要点のまとめ：|原則：",
    "ko": "질문: |정답: |단계별로 생각해 봅시다.|다음은 예시입니다.|요점 정리:|원칙:",
    "nl": "Vraag: |Antwoord: |Laten we stap voor stap nadenken.|Hier zijn enkele voorbeelden.|Spiekbrief:|Principes:",
    "pl": "Pytanie: |Odpowiedź: |Pomyślmy krok po kroku.|Oto kilka przykładów.|Ściąga:|Zasady:",
    "pt": "Pergunta: |Resposta: |Vamos pensar passo a passo.|Eis alguns exemplos.|Guia rápido:|Princípios:",
    "ru": "Вопрос: |Ответ: |Давайте рассуждать по шагам.|Вот несколько примеров.|Памятка:|Принципы:",
    "tr": "Soru: |Cevap: |Adım adım düşünelim.|İşte birkaç örnek.|Özet notlar:|İlkeler:",
    "zh": "问题：|答案：|让我们一步一步地思考。|以下是一些示例。|要点总结：|原则：",
}
for _code, _texts in _TRANSLATED.items():
    _question, _answer, *_sentences = _texts.split("|")
    _names = ("step_by_step", "examples", "cheat_sheet", "heading")
    PHRASES |= {f"{_code}.{name}": text for name, text in zip(_names, _sentences, strict=True)}
    PHRASES[f"{_code}.shot"] = f"{_question}$question\n{_answer}$answer"
    PHRASES[f"{_code}.worked_shot"] = f"{_question}$question\n$working\n{_answer}$answer"


class CheatSheet(dspy.Signature):
    """Study these labelled examples of a task, and write a cheat sheet from which someone who cannot see them would
    answer new questions in the same way. Work out which examples are hardest to get right from the task alone. Give
    the conventions that the answers follow, and the cues that part answers which look alike. Be specific and brief,
    and write in the task's language."""

    task: str = dspy.InputField(desc="what is to be done")
    examples: str = dspy.InputField(desc="questions and their right answers")
    cheat_sheet: str = dspy.OutputField(desc="the cheat sheet alone")
