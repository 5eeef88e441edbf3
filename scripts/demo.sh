#!/usr/bin/env bash
# Tries two small real models on a real inference server. Everything that it
# downloads goes under .cache/demo, and is reused the next time.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=$PWD/.cache/demo
sizes=(135M 360M)
mkdir -p "$cache"

say() { printf '==> %s\n' "$*" >&2; }

conda_client() {
  command -v micromamba || command -v mamba || command -v conda || {
    local system=linux machine=64
    [[ $(uname -s) == Darwin ]] && system=osx
    case $(uname -m) in arm64 | aarch64) machine=$(uname -m) ;; esac
    curl -fsSL "https://micro.mamba.pm/api/micromamba/$system-$machine/latest" | tar -xj -C "$cache" bin/micromamba
    echo "$cache/bin/micromamba"
  }
}

# Ollama is needed even beside llama.cpp, because it converts the weights.
get_ollama() {
  PATH=$PATH:$cache/ollama/bin
  command -v ollama >/dev/null && return
  say "Installing Ollama into .cache/demo"
  "$(conda_client)" create -y -q -p "$cache/ollama" -c conda-forge 'ollama=0.24.0=cpu*' >/dev/null
}

download() {
  local size=$1 file
  say "Downloading HuggingFaceTB/SmolLM2-$size-Instruct"
  mkdir -p "$cache/$size"
  for file in config.json generation_config.json special_tokens_map.json tokenizer.json tokenizer_config.json model.safetensors; do
    curl -fsSL --retry 3 -o "$cache/$size/$file" "https://huggingface.co/HuggingFaceTB/SmolLM2-$size-Instruct/resolve/main/$file"
  done
}

# Runs in a subshell, so that its trap stops the Ollama that it started.
convert() (
  size=$1
  # Port 0 takes a free one, which the log names.
  HOME=$cache OLLAMA_HOST=127.0.0.1:0 ollama serve >"$cache/convert.log" 2>&1 &
  server=$!
  trap 'kill $server' EXIT
  until address=$(grep -o 'Listening on 127.0.0.1:[0-9]*' "$cache/convert.log"); do
    kill -0 $server || { cat "$cache/convert.log" >&2; exit 1; }
    sleep 0.2
  done
  export OLLAMA_HOST=${address##* }
  say "Converting it to 8-bit GGUF"
  echo "FROM ./$size" >"$cache/Modelfile"
  ollama create "smollm2-$size" -q q8_0 -f "$cache/Modelfile" >"$cache/create.log" 2>&1 || { tail -n 5 "$cache/create.log" >&2; exit 1; }
  ln -sf "$(ollama show "smollm2-$size" --modelfile | sed -n 's/^FROM //p')" "$cache/smollm2-$size.gguf"
  rm -r "${cache:?}/$size"
)

server=ollama
if ! command -v ollama >/dev/null && command -v llama-server >/dev/null; then
  server=llamacpp
fi
get_ollama
export OLLAMA_MODELS=$cache/models OLLAMA_NO_CLOUD=1
for size in "${sizes[@]}"; do
  if [[ ! -e $cache/smollm2-$size.gguf ]]; then
    download "$size"
    convert "$size"
  fi
done

say "Running three dialogues on each model; this takes a few minutes on a CPU"
bin/fairtrial run dialogue -c "examples/demo/$server.yaml" \
  --task webhooks --task support-triage --task workshop-plan "$@"
say "Models this small fail most dialogues. Read why with: bin/fairtrial show RUN_FILE"
