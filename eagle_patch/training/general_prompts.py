"""Prompts that keep an adapted head in practice. A model wrote them, apart from ``bench``'s."""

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
    "Why do people care about {}?",
    "I know nothing about {}. Where do I start?",
    "Write an email to a colleague about {}.",
    "What are the pros and cons of {}?",
    "How would you teach {} to a child?",
    "What is the future of {}?",
    "Write a Python program related to {}.",
    "Make a step-by-step plan to study {}.",
    "My friend dislikes {}. What do I say?",
    "What makes {} difficult?",
    "Which problems come with {}?",
    "Solve a word problem about {}.",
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
    cyber security, music theory, rivers, leadership, earthquakes, taxes, yoga, robots, the law,
    hospitals, recursion, fractions, opera, shipping, the Middle Ages, genetics, buying a house,
    plastic, batteries, parenting, journalism, statistics, deserts, insurance, magnets, theatre,
    stress, aeroplanes, sorting algorithms, ethics, fishing, elections, glaciers, video games,
    antibiotics, negotiation, geometry, mythology, bridges, fashion, unemployment, cats, chemistry,
    web design, memory, volunteering, the Moon, advertising, wine, dinosaurs, radio, privacy,
    mountains, grammar, banking, pottery, the immune system, remote work, cloud computing, dance,
    ancient Egypt, customer service, light, habits, birds, woodworking, supply chains,
    science fiction
"""


def general_prompts() -> list[str]:
    """Every form with every topic, in a fixed order that mixes them."""
    topics = [" ".join(topic.split()) for topic in _TOPICS.split(",")]
    prompts = [form.format(topic) for form, topic in itertools.product(_FORMS, topics)]
    random.Random(0).shuffle(prompts)
    return prompts
