# Published draft heads, by the model that each was trained for. None of their weights was run here.
# The ids are from the READMEs of SafeAILab/EAGLE, z-lab/dflash and deepseek-ai/DeepSpec, from vLLM's
# tests, from the issues and pull requests of vLLM and SGLang, and from other public code and pages.
# A DFlash2 head's method is dflash.
allenai/OLMoE-1B-7B-0125-Instruct:
  eagle3: [wantsleep/OLMoE_1B_7B_Eagle3]
deepseek-ai/DeepSeek-R1:
  eagle: [eagle618/eagle-deepseek-r1]
deepseek-ai/DeepSeek-R1-Distill-Llama-8B:
  eagle3: [yuhuili/EAGLE3-DeepSeek-R1-Distill-LLaMA-8B]
deepseek-ai/DeepSeek-V3:
  eagle: [eagle618/eagle-deepseek-v3]
deepseek-ai/DeepSeek-V3.1:
  eagle3: [eigen-ai-labs/deepseek-v3.1-eagle3]
deepseek-ai/DeepSeek-V4-Flash:
  dflash: [RedHatAI/DeepSeek-V4-Flash-speculator.dflash]
deepseek-ai/DeepSeek-V4-Flash-0731:
  eagle3: [AQ-MedAI/DeepSeek-V4-Flash-0731-eagle3]
google/gemma-4-12B-it:
  dspark: [deepseek-ai/dspark_gemma4_12b_block7]
ibm-granite/granite-3.1-1b-a400m-instruct:
  eagle3: [wantsleep/granite-3.1-1b-a400m-EAGLE3]
lmsys/vicuna-13b-v1.3:
  eagle3: [yuhuili/EAGLE3-Vicuna1.3-13B]
  eagle: [yuhuili/EAGLE-Vicuna-13B-v1.3]
meta-llama/Llama-3.1-8B-Instruct:
  eagle3: [yuhuili/EAGLE3-LLaMA3.1-Instruct-8B]
  eagle: [yuhuili/EAGLE-LLaMA3.1-Instruct-8B]
  dflash: [z-lab/LLaMA3.1-8B-Instruct-DFlash-UltraChat]
meta-llama/Llama-3.3-70B-Instruct:
  eagle3: [yuhuili/EAGLE3-LLaMA3.3-Instruct-70B, nvidia/Llama-3.3-70B-Instruct-Eagle3]
meta-llama/Llama-4-Maverick-17B-128E-Instruct:
  eagle3:
    - lmsys/sglang-EAGLE3-Llama-4-Maverick-17B-128E-Instruct-v1
    - nvidia/Llama-4-Maverick-17B-128E-Eagle3
meta-llama/Llama-4-Scout-17B-16E-Instruct:
  eagle3: [lmsys/sglang-EAGLE3-Llama-4-Scout-17B-16E-Instruct-v1]
meta-llama/Meta-Llama-3-8B-Instruct:
  eagle: [yuhuili/EAGLE-LLaMA3-Instruct-8B]
meta-llama/Meta-Llama-3-70B-Instruct:
  eagle: [yuhuili/EAGLE-LLaMA3-Instruct-70B]
moonshotai/Kimi-K2-Instruct:
  eagle3: [AQ-MedAI/Kimi-K2-Instruct-eagle3]
moonshotai/Kimi-K2-Thinking:
  eagle3: [nvidia/Kimi-K2-Thinking-Eagle3]
moonshotai/Kimi-K2.5:
  eagle3:
    - AQ-MedAI/Kimi-K25-eagle3
    - lightseekorg/kimi-k2.5-eagle3
    - lightseekorg/kimi-k2.5-eagle3-mla
  dflash: [z-lab/Kimi-K2.5-DFlash]
moonshotai/Kimi-K2.6:
  eagle3: [lightseekorg/kimi-k2.6-eagle3-mla]
moonshotai/Kimi-K3:
  dspark: [Inferact/Kimi-K3-DSpark, RedHatAI/Kimi-K3-speculator.dspark]
openai/gpt-oss-20b:
  dflash: [z-lab/gpt-oss-20b-DFlash]
openai/gpt-oss-120b:
  eagle3: [lmsys/EAGLE3-gpt-oss-120b-bf16, nvidia/gpt-oss-120b-Eagle3]
  dflash: [z-lab/gpt-oss-120b-DFlash]
Qwen/Qwen2-7B-Instruct:
  eagle: [yuhuili/EAGLE-Qwen2-7B-Instruct]
Qwen/Qwen2-72B-Instruct:
  eagle: [yuhuili/EAGLE-Qwen2-72B-Instruct]
Qwen/Qwen2.5-14B-Instruct:
  eagle: [Zjcxy-SmartAI/Eagle-Qwen2.5-14B-Instruct]
Qwen/Qwen2.5-VL-7B-Instruct:
  eagle3: [vllm/qwen2.5-vl-7b-eagle3-sgl]
Qwen/Qwen3-1.7B:
  eagle3: [AngelSlim/Qwen3-1.7B_eagle3]
Qwen/Qwen3-4B:
  eagle3: [AngelSlim/Qwen3-4B_eagle3, deepseek-ai/eagle3_qwen3_4b_ttt7]
  dflash: [z-lab/Qwen3-4B-DFlash-b16]
  dspark: [deepseek-ai/dspark_qwen3_4b_block7]
Qwen/Qwen3-8B:
  eagle3:
    - AngelSlim/Qwen3-8B_eagle3
    - Tengyunw/qwen3_8b_eagle3
    - Zjcxy-SmartAI/Eagle3-Qwen3-8B-zh
    - deepseek-ai/eagle3_qwen3_8b_ttt7
  dflash: [z-lab/Qwen3-8B-DFlash-b16]
  dspark: [deepseek-ai/dspark_qwen3_8b_block7]
Qwen/Qwen3-14B:
  eagle3: [AngelSlim/Qwen3-14B_eagle3, deepseek-ai/eagle3_qwen3_14b_ttt7]
  dspark: [deepseek-ai/dspark_qwen3_14b_block7]
Qwen/Qwen3-30B-A3B:
  eagle3: [AngelSlim/Qwen3-a3B_eagle3, Tengyunw/qwen3_30b_moe_eagle3]
Qwen/Qwen3-32B:
  eagle3: [AngelSlim/Qwen3-32B_eagle3, Zjcxy-SmartAI/Eagle3-Qwen3-32B-zh]
Qwen/Qwen3-235B-A22B:
  eagle3: [nvidia/Qwen3-235B-A22B-Eagle3, lmsys/Qwen3-235B-A22B-EAGLE3]
Qwen/Qwen3-Coder-30B-A3B-Instruct:
  dflash: [z-lab/Qwen3-Coder-30B-A3B-DFlash]
Qwen/Qwen3-Coder-Next:
  dflash: [z-lab/Qwen3-Coder-Next-DFlash]
Qwen/Qwen3-VL-8B-Instruct:
  eagle3: [taobao-mnn/Qwen3-VL-8B-Instruct-Eagle3]
Qwen/Qwen3.5-4B:
  dflash: [z-lab/Qwen3.5-4B-DFlash, vllm/Qwen3.5-4B-DFlash2]
Qwen/Qwen3.5-9B:
  dflash: [z-lab/Qwen3.5-9B-DFlash]
Qwen/Qwen3.5-27B:
  dflash: [z-lab/Qwen3.5-27B-DFlash]
Qwen/Qwen3.5-35B-A3B:
  dflash: [z-lab/Qwen3.5-35B-A3B-DFlash]
Qwen/Qwen3.5-122B-A10B:
  dflash: [z-lab/Qwen3.5-122B-A10B-DFlash]
Qwen/Qwen3.6-27B:
  dflash: [z-lab/Qwen3.6-27B-DFlash]
Qwen/Qwen3.6-35B-A3B:
  dflash: [z-lab/Qwen3.6-35B-A3B-DFlash]
  dspark: [RedHatAI/Qwen3.6-35B-A3B-speculator.dspark]
Qwen/Qwen3.8-27B:
  dflash: [z-lab/Qwen3.8-27B-DFlash2]
Qwen/QwQ-32B:
  eagle: [reinforce20001/QwQ-32B-Eagle]
zai-org/GLM-4.7-Flash:
  eagle3: [thoughtworks/GLM-4.7-Flash-Eagle3]
