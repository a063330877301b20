#!/bin/bash
# DSH confines its shell with bubblewrap. Inside our sandbox the kernel may refuse a second /proc, so the inner
# one shares ours, and keeps its other walls.
arguments=()
while (($#)) && [ "$1" != -- ]; do
    case $1 in
    --unshare-pid) shift ;;
    --proc) shift 2 ;;
    *) arguments+=("$1") && shift ;;
    esac
done
exec /opt/bwrap/bin/bwrap "${arguments[@]}" "$@"
