# Holds the rule at the top of hooks.c. It reads the call graphs that gcc writes for
# -fcallgraph-info=su, follows all that a function named hook_* can call, and fails on what a hook
# may not do.
BEGIN {
  FS = "\""
  MOST_STACK = 1023
  # What a function that calls nothing may use below its frame.
  RED_ZONE = 128
  # What the functions of the C library below take at most.
  LIBRARY_STACK = 192
  # These take no lock, allocate nothing and return at once.
  split("__errno_location clock_gettime dirfd fileno_unlocked getpid memcpy memset prctl " \
        "pthread_getspecific strlen", names, " ")
  for (i in names) harmless[names[i]]
  # A system call can wait for ever. Those of these functions do not.
  split("is_readable kind_of wait_briefly wake_all", names, " ")
  for (i in names) may_call_the_kernel[names[i]]
}

/^node:/ && match($4, /[0-9]+ bytes \([a-z,]+\)/) {
  usage = substr($4, RSTART, RLENGTH)
  frame[$2] = usage + 0
  unbounded[$2] = usage ~ /\(dynamic\)/
}

/^edge:/ { callees[$2] = callees[$2] " " $4 }

# A static function has its file before its name, and a specialised copy has a suffix.
function name_of(node) {
  sub(/.*:/, "", node)
  sub(/\..*/, "", node)
  return node
}

function refuse(path, reason) {
  print "check-hooks: " path " " reason > "/dev/stderr"
  failed = 1
}

function stack_of(node, path,    name, count, list, i, below, most) {
  if (node in entered) {
    refuse(path, "is recursive")
    return 0
  }
  if (unbounded[node]) refuse(path, "has a frame of no fixed size")
  entered[node]
  name = name_of(node)
  most = RED_ZONE
  count = split(callees[node], list, " ")
  for (i = 1; i <= count; i++) {
    below = LIBRARY_STACK
    if (list[i] in frame) {
      below = stack_of(list[i], path " -> " name_of(list[i]))
    } else if (list[i] == "__indirect_call") {
      if (name !~ /^hook_/) refuse(path, "calls through a pointer")
    } else if (!(list[i] in harmless) && !(list[i] == "syscall" && name in may_call_the_kernel)) {
      refuse(path, "calls " list[i])
    }
    if (below > most) most = below
  }
  delete entered[node]
  return frame[node] + most
}

END {
  for (node in frame) {
    if (name_of(node) ~ /^hook_/) {
      hooks++
      bytes = stack_of(node, name_of(node))
      if (bytes > MOST_STACK) refuse(name_of(node), "takes " bytes " bytes of stack")
      if (bytes > deepest) deepest = bytes
    }
  }
  if (hooks == 0) refuse("the call graph", "has no hook")
  if (!failed) print hooks " hooks keep their rule, in at most " deepest " bytes of stack"
  exit failed
}
