# To collect these results afresh, with the `collect` extra and the local models' packages:
#   validity collect evidence/small-models/plan.yaml --out fresh/results.csv
format: 1
items: items.csv
systems:
  distilgpt2: hf/distilbert/distilgpt2
  gpt2: hf/openai-community/gpt2
  SmolLM2-135M: hf/HuggingFaceTB/SmolLM2-135M-Instruct
  SmolLM2-360M: hf/HuggingFaceTB/SmolLM2-360M-Instruct
runs: 3
variants:
  - typos
  - {kind: case, to: lower, name: lower-case}
  - {kind: template, name: instructed, prompt: "Finish this line.\n{question}"}
scorer: contains
score_cut_off: true  # four tokens are meant to end each reply
settings:
  temperature: 0.5
  max_tokens: 4
  chat_template: false  # two of the four have none, so all continue the same bare text
  dtype: float32
  connections: 100
