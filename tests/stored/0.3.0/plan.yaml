format: 1
items: questions.csv
systems: {small: mockllm/model}
runs: 3
variants: [typos, {kind: case, to: lower, name: lower-case}]
scorer: contains
settings: {temperature: 0.5, max_tokens: 4}
score_cut_off: true
