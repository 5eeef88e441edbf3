# pip install -r examples/agent/requirements.txt
# fairtrial run tools -c examples/agent/fairtrial.yaml
candidates:
  - name: my-agent
    command: [python3, agent.py]   # runs in this file's folder
    models: [ollama/qwen3:8b]      # what the gateway lets it call
  - name: bare-model               # the same model in fairtrial's own loop, to compare with
    model: ollama/qwen3:8b
