# Environments are created on first use, under ~/.cache/eagle-patch (or $EAGLE_PATCH_CACHE).
PYTHON ?= python3
VLLM ?= 0.13.0
ENV = $(PYTHON) scripts/environments.py

# vLLM imports three times slower without bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test lint demo matrix drift docs bench

test:
	bin=$$($(ENV) $(VLLM)) && "$$bin/python" -m pytest $(ARGS)

lint:
	bin=$$($(ENV) tools) && "$$bin/ruff" check && "$$bin/ruff" format --check && "$$bin/mypy"
	bin=$$($(ENV) tools) && "$$bin/python" -m scripts.docs --check

demo:
	bin=$$($(ENV) 0.13.0) && "$$bin/python" -m examples.demo "$$bin/../../demo"

# These two take every release, or those in VLLM="...".
CHOSEN = $(if $(filter file,$(origin VLLM)),,$(VLLM))

matrix:
	bin=$$($(ENV) tools) && "$$bin/python" -m scripts.matrix $(CHOSEN)
	$(MAKE) docs

drift:
	bin=$$($(ENV) tools) && "$$bin/python" -m scripts.drift $(CHOSEN)

docs:
	bin=$$($(ENV) tools) && "$$bin/python" -m scripts.docs

bench:
	bin=$$($(ENV) $(VLLM)) && EAGLE_PATCH=1 VLLM_LOGGING_LEVEL=ERROR "$$bin/python" -m eagle_patch_reference "$$bin/python" -m benchmarks.next_token
