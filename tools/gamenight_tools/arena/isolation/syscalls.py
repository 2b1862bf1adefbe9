"""The system calls that a strategy may make, with their numbers on x86-64 and on arm64.

The numbers are those of Linux's `asm/unistd_64.h` and `asm-generic/unistd.h`. A dash means that
arm64 has no such call.
"""

from typing import Final

# Landlock decides which paths these may touch.
_FILES: Final = """
    read:0:63 write:1:64 readv:19:65 writev:20:66 pread64:17:67 pwrite64:18:68 lseek:8:62
    close:3:57 close_range:436:436 dup:32:23 dup2:33:- dup3:292:24 stat:4:- fstat:5:80 lstat:6:-
    newfstatat:262:79 statx:332:291 statfs:137:43 fstatfs:138:44 access:21:- faccessat:269:48
    faccessat2:439:439 readlink:89:- readlinkat:267:78 getdents64:217:61 getcwd:79:17
    chdir:80:49 fchdir:81:50 mkdir:83:- mkdirat:258:34 rmdir:84:- unlink:87:- unlinkat:263:35
    rename:82:- renameat:264:38 renameat2:316:276 ftruncate:77:46 fsync:74:82 fdatasync:75:83
    fadvise64:221:223 sendfile:40:71 umask:95:166
"""
# With no `socket`, `bind` or `connect`, these reach only the strategy's own processes.
_PIPES: Final = """
    pipe:22:- pipe2:293:59 eventfd2:290:19 poll:7:- ppoll:271:73 select:23:- pselect6:270:72
    epoll_create1:291:20 epoll_ctl:233:21 epoll_wait:232:- epoll_pwait:281:22 sendto:44:206
    recvfrom:45:207 sendmsg:46:211 recvmsg:47:212 shutdown:48:210 getsockname:51:204
    getpeername:52:205 getsockopt:55:209
"""
_MEMORY: Final = """
    brk:12:214 mmap:9:222 munmap:11:215 mremap:25:216 mprotect:10:226 madvise:28:233
    msync:26:227 mbind:237:235 get_mempolicy:239:236 membarrier:324:283
"""
_PROCESSES: Final = """
    fork:57:- vfork:58:- execve:59:221 exit:60:93 exit_group:231:94 wait4:61:260 waitid:247:95
    futex:202:98 set_tid_address:218:96 set_robust_list:273:99 rseq:334:293 arch_prctl:158:-
    sched_yield:24:124 sched_getaffinity:204:123 getcpu:309:168 getpid:39:172 getppid:110:173
    gettid:186:178 getpgrp:111:- getuid:102:174 geteuid:107:175 getgid:104:176 getegid:108:177
    getgroups:115:158 getrlimit:97:163 getrusage:98:165 rt_sigaction:13:134
    rt_sigprocmask:14:135 rt_sigreturn:15:139 rt_sigpending:127:136 rt_sigsuspend:130:133
    rt_sigtimedwait:128:137 sigaltstack:131:132 restart_syscall:219:128 pause:34:-
"""
_CLOCKS_AND_FACTS: Final = """
    clock_gettime:228:113 clock_getres:229:114 clock_nanosleep:230:115 nanosleep:35:101
    gettimeofday:96:169 time:201:- times:100:153 alarm:37:- getitimer:36:102 setitimer:38:103
    getrandom:318:278 uname:63:160 sysinfo:99:179
"""
# The filter has a rule of its own for each of these.
SPECIAL: Final = """
    open:2:- openat:257:56 clone:56:220 fcntl:72:25 ioctl:16:29 socketpair:53:199
    prlimit64:302:261 sched_setaffinity:203:122 kill:62:129 tkill:200:130 tgkill:234:131
    setsid:112:157 setpgid:109:154 flock:73:32 chmod:90:- fchmod:91:52 fchmodat:268:53
    utimensat:280:88 listxattr:194:11
"""
ALLOWED: Final = _FILES + _PIPES + _MEMORY + _PROCESSES + _CLOCKS_AND_FACTS


def numbers(calls: str, machine: str) -> dict[str, int]:
    column = 1 if machine == "x86_64" else 2
    rows = (call.split(":") for call in calls.split())
    return {row[0]: int(row[column]) for row in rows if row[column] != "-"}
