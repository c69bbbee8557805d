"""What the head is fitted on, and what it is then asked. The two share no topic and no wording."""

import itertools
import random

_FORMS = (
    "Explain {} in simple terms.",
    "Write a short paragraph about {}.",
    "What should a beginner know about {}?",
    "List three facts about {}.",
    "Describe the history of {}.",
    "What are the benefits of {}?",
    "Give me advice on {}.",
    "Tell me a story that involves {}.",
    "What are common mistakes in {}?",
    "How does {} affect daily life?",
    "Compare two approaches to {}.",
    "Can you help me understand {}?",
)
_TOPICS = """
    photosynthesis, machine learning, cooking pasta, the solar system, saving money, gardening,
    democracy, climate change, running, computer networks, jazz, ancient Rome, public speaking,
    electricity, chess, the human heart, programming in Python, travel, volcanoes, friendship,
    painting, databases, nutrition, the printing press, teamwork, probability, bicycles, poetry,
    vaccines, inflation, photography, rainforests, time management, gravity, farming, architecture,
    meditation, the internet, swimming, evolution, job interviews, trains, recycling, algebra,
    film making, coffee, the weather, marketing, dogs, space exploration, first aid, philosophy,
    baking bread, renewable energy, football, writing essays, the brain, cars, trade, camping,
    cyber security, music theory, rivers, leadership
"""

UNSEEN = (
    "Why is sleep important for students?",
    "I am moving to a new city. How can I meet people?",
    "Why do bees matter to the environment?",
    "Suggest a way to start learning Spanish.",
    "Is it worth visiting a library these days?",
    "Summarize why oceans are salty.",
)


def training(count: int) -> list[str]:
    topics = [" ".join(topic.split()) for topic in _TOPICS.split(",")]
    prompts = [form.format(topic) for form, topic in itertools.product(_FORMS, topics)]
    random.Random(0).shuffle(prompts)
    return list(itertools.islice(itertools.cycle(prompts), count))
