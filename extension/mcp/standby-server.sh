# Stands in for thread-server.cjs until an agent uses a tool, as even an idle Node holds 6 to 11 MB.
# It answers the greeting and the list of tools, where it knows their exact shape. At any other message it becomes
# the server, and hands that message over.
#
# Usage: sh standby-server.sh RUNTIME SET...

folder=${0%/*}
runtime=$1
shift

# As in mayHaveThreads.ts.
may_have_threads() {
  case $(pwd -P)/ in */threads/*) return 0 ;; esac
  [ -e threads ] || [ -e "${XDG_CONFIG_HOME:-$HOME/.config}/ai-workspace/config.json" ] ||
    grep -qs defaultWorkspace "${AI_WORKSPACE_HOME:-$HOME/.ai-workspace}/threads/memory.json"
}

if [ "$1" = first-thread ] && may_have_threads; then
  shift
  set -- threads "$@"
fi

# Sets `id` and `method`, for the orders of fields that the MCP libraries write.
read_request() {
  case $line in
    '{"jsonrpc":"2.0","id":'*) rest=${line#*'"id":'} id=${rest%%,*} rest=${rest#*,} ;;
    '{"method":"'*'","jsonrpc":"2.0","id":'*) rest=${line#?} id=${line#*',"id":'} id=${id%%[,\}]*} ;;
    '{"method":"'*'},"jsonrpc":"2.0","id":'*) rest=${line#?} id=${line##*',"id":'} id=${id%\}} ;;
    *) return 1 ;;
  esac
  case $rest in '"method":"'*) method=${rest#*:\"} method=${method%%\"*} ;; *) return 1 ;; esac
  case $id in
    \"*\") word=${id#\"} word=${word%\"} && case $word in *[!A-Za-z0-9_-]*) return 1 ;; esac ;;
    '' | *[!0-9]*) return 1 ;;
  esac
}

reply() {
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"
}

greet() {
  for version in 2025-11-25 2025-06-18 2025-03-26 2024-11-05; do
    case $line in *'"protocolVersion":"'$version'"'*)
      reply '"result":{"protocolVersion":"'$version'","capabilities":{"tools":{"listChanged":true}},"serverInfo":{"name":"ai-workspace","version":"1"}}'
      return
      ;;
    esac
  done
  return 1
}

list_tools() {
  tools=
  for name; do
    IFS= read -r list <"$folder/tools/$name.json" || return 1
    list=${list#?}
    tools=$tools${tools:+,}${list%?}
  done
  reply '"result":{"tools":['"$tools"']}'
}

answer() {
  # A call can be long, and a shell is slow to cut up a long text.
  [ ${#line} -lt 4000 ] || return 1
  case $line in
    '{"method":"notifications/'* | '{"jsonrpc":"2.0","method":"notifications/'*) return 0 ;;
  esac
  read_request || return 1
  case $method in
    initialize) greet ;;
    tools/list) list_tools "$@" ;;
    ping) reply '"result":{}' ;;
    server/discover) reply '"error":{"code":-32601,"message":"Method not found"}' ;;
    *) return 1 ;;
  esac
}

while IFS= read -r line; do
  answer "$@" && continue
  # An update of a remote editor moves its runtime.
  [ -x "$runtime" ] || runtime=node
  exec "$runtime" "$folder/thread-server.cjs" --handover "$@" 3<<MESSAGE
$line
MESSAGE
done
