"""Other languages as people write them: letters, more firms than Wikipedia has, and no capitals."""

import random
from collections.abc import Iterator

from distil import Name, filled, names_in, template_of

from nerkit.documents import Document, sentences_of

# Words that stand before a name and are no part of it.
ADDRESSES = {
    "de": "Sehr geehrte Frau, Sehr geehrter Herr, Liebe, Lieber Herr, Hallo, Viele Grüße, Herr Dr., Danke",
    "es": "Estimado Sr., Estimada señora, Querida, Hola, Señor, Doña, Gracias, Saludos, hola soy",
    "fr": "Chère Madame, Cher Monsieur, Bonjour, Salut, Madame, Monsieur, Maître, Merci, Cordialement",
    "it": "Gentile Signora, Egregio Dott., Caro, Ciao, Signor, Grazie, Cordiali saluti",
    "nl": "Geachte heer, Geachte mevrouw, Beste, Hoi, Meneer, Bedankt, Met vriendelijke groet",
    "pl": "Szanowny Panie, Pani, Pan, Cześć, Droga, Dziękuję, Pozdrawiam",
    "pt": "Prezado Sr., Prezada senhora, Caro, Olá, Senhor, Dona, Obrigado, Atenciosamente",
    "ru": "Уважаемый, Уважаемая, Дорогой, Привет, Господин, Спасибо, С уважением",
    "tr": "Sayın, Sevgili, Merhaba, Bay, Teşekkürler, Saygılarımla",
}
LETTERS, FIRMS = 400, 3000  # sentences in each language


def everyday(language: str, text: list[Document], firms: list[tuple[str, ...]]) -> Iterator[Document]:
    rng, people = random.Random(0), names_in(text)["PER"]
    sentences = [
        template_of(each) for each in sentences_of(text) if not each.unknown and len(each.tokens) < 25
    ]
    for template in rng.choices(sentences, k=LETTERS):
        address, person = rng.choice(ADDRESSES[language].split(", ")).split(), rng.choice(people)
        name = Name(rng.choice([person, person[-1:], person[:1]]), "PER")
        yield Document([filled([*address, name, *rng.choice([[], [","], ["!"], [",", *template]])])])
    with_firms = [each for each in sentences if any(getattr(part, "label", "") == "ORG" for part in each)]
    for template in rng.choices(with_firms, k=FIRMS if firms else 0):
        is_firm = (getattr(part, "label", "") == "ORG" for part in template)
        yield Document(
            [
                filled(
                    [
                        Name(rng.choice(firms), "ORG") if firm else part
                        for part, firm in zip(template, is_firm, strict=True)
                    ]
                )
            ]
        )
