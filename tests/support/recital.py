"""A target that recites given texts, and a head that always guesses it."""

from string import printable

import torch
from tokenizers import Tokenizer, decoders, models
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from eagle_patch_reference.models.heads import Eagle1Head
from eagle_patch_reference.pairs import Pair, head_config

END, _SIZE = "<end>", 256
THOUGHT = ["<think>", "Let", " me", " see", " about", " that", " now", "</think>"]


def reciting(workshop, *texts):
    """A text is a list of tokens. The target says what follows the last in the earliest it may."""
    words = list(dict.fromkeys([END, *printable[:97], *(x for text in texts for x in text)]))
    words += [f"<unused{i}>" for i in range(_SIZE - len(words))]
    follows, embedding = torch.zeros(_SIZE, _SIZE), torch.eye(_SIZE)
    follows[0] = 0.1
    for rank, text in enumerate(texts):
        numbers = list(map(words.index, text))
        follows[numbers[1:], numbers[:-1]] = 2 - rank / len(texts)

    config = head_config(embedding)
    ends = {"bos_token_id": None, "eos_token_id": 0}
    target = AutoModelForCausalLM.from_config(AutoConfig.for_model(**config | ends))
    head = Eagle1Head(config, embedding, follows, biases=False)
    for tensor in (*target.parameters(), *head.parameters()):
        tensor.data.fill_(tensor.ndim == 1)
    target.model.embed_tokens.weight.data, target.lm_head.weight.data = embedding, follows
    head.fc.weight.data[:, :_SIZE] = embedding
    pair = Pair(workshop.folder("reciter"), workshop.folder("head"), "eagle", 3, [], [], (0, []))
    target.save_pretrained(pair.target)
    head.save(pair.draft)

    pieces = Tokenizer(models.Unigram([(word, -1.0) for word in words], unk_id=_SIZE - 1))
    # The guidance backend refuses a tokenizer without ByteFallback.
    pieces.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])
    PreTrainedTokenizerFast(
        tokenizer_object=pieces,
        eos_token=END,
        clean_up_tokenization_spaces=False,
        chat_template="{{ messages[-1]['content'] }}",
    ).save_pretrained(pair.target)
    return pair
