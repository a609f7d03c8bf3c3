/* Starting Blender, and talking to it. */
#include "importer/formats/blend/blender.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each module's name and source, with a NUL after each. make/blender.mk writes it. */
static const char script[] = {
#include "blender_script.inc"
};

/* It takes the script's size, and reads the script from its input. So nothing has to be installed
 * beside us, nor be visible to a Blender that runs in a container. */
#define BOOTSTRAP                                                                                  \
    "import os, socket, sys, types\n"                                                              \
    "with socket.socket(fileno=os.dup(0)) as channel:\n"                                           \
    "    parts = channel.recv(%zu, socket.MSG_WAITALL).decode().split('\\0')\n"                    \
    "sys.modules['stagedb'] = types.ModuleType('stagedb')\n"                                       \
    "for name, source in zip(parts[0::2], parts[1::2]):\n"                                         \
    "    module = sys.modules['stagedb.' + name] = types.ModuleType('stagedb.' + name)\n"          \
    "    module.__package__ = 'stagedb'\n"                                                         \
    "    exec(compile(source, name + '.py', 'exec'), vars(module))\n"                              \
    "module.serve()\n"

static struct {
    pid_t id;
    int channel, log;
} blender = {.channel = -1, .log = -1};

/* With one thread, results come in one order, and a fork lacks no helper. The factory's settings
 * keep the user's add-ons and preferences out of the stage. */
static _Noreturn void become_blender(const char *program, int channel, pid_t parent) {
    char bootstrap[sizeof BOOTSTRAP + 20];
    snprintf(bootstrap, sizeof bootstrap, BOOTSTRAP, sizeof script);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent) {
        dup2(channel, STDIN_FILENO);
        dup2(blender.log, STDOUT_FILENO);
        dup2(blender.log, STDERR_FILENO);
        /* The importer's huge pages would be copied by each of Blender's forks. */
        unsetenv("GLIBC_TUNABLES");
        execl(program, program, "--background", "--factory-startup", "--disable-autoexec",
              "--disable-crash-handler", "-noaudio", "--threads", "1", "--python-exit-code", "1",
              "--python-expr", bootstrap, (char *)NULL);
        perror(program);
    }
    _exit(EXIT_FAILURE);
}

static void send_all(const char *bytes, size_t size) {
    for (ssize_t count = 0; size > 0 && count >= 0;) {
        count = send(blender.channel, bytes, size, MSG_NOSIGNAL);
        bytes += count > 0 ? count : 0;
        size -= count > 0 ? (size_t)count : 0;
    }
}

/* Between two files it has nothing to say, so anything to read is its end. */
static void clear_away_if_ended(void) {
    if (blender.id > 0 && poll(&(struct pollfd){blender.channel, POLLIN, 0}, 1, 0) != 0) {
        kill(blender.id, SIGKILL);
        waitpid(blender.id, NULL, 0);
        close(blender.channel);
        close(blender.log);
        blender.id = 0;
    }
}

void blender_keep_running(const char *program) {
    clear_away_if_ended();
    if (program == NULL || blender.id > 0) {
        return;
    }
    int ends[2];
    pid_t parent = getpid();
    blender.log = memfd_create("log", MFD_CLOEXEC);
    if (blender.log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        (blender.id = fork()) < 0) {
        perror("cannot start Blender");
        exit(EXIT_FAILURE);
    }
    if (blender.id == 0) {
        become_blender(program, ends[1], parent);
    }
    close(ends[1]);
    blender.channel = ends[0];
    send_all(script, sizeof script);
}

bool blender_was_started(void) {
    return blender.id > 0;
}

void blender_say(const char *text) {
    send_all(text, strlen(text) + 1);
}

const char *blender_hear(arena *memory) {
    buffer heard = {0};
    for (char next = 0; recv(blender.channel, &next, 1, 0) == 1;) {
        buffer_append(memory, &heard, &next, 1);
        if (next == '\0') {
            return heard.bytes;
        }
    }
    return NULL;
}

char *blender_hear_bytes(arena *memory, size_t size) {
    char *bytes = ARENA_NEW(memory, char, size + 1);
    for (size_t heard = 0; heard < size;) {
        ssize_t count = recv(blender.channel, bytes + heard, size - heard, MSG_WAITALL);
        if (count <= 0) {
            return NULL;
        }
        heard += (size_t)count;
    }
    return bytes;
}

const char *blender_last_words(arena *memory) {
    const off_t most = 1000;
    char *tail = ARENA_NEW(memory, char, (size_t)most + 1);
    off_t size = lseek(blender.log, 0, SEEK_END);
    if (pread(blender.log, tail, (size_t)most, size > most ? size - most : 0) < 0) {
        return "";
    }
    const char *last = "";
    char *rest = NULL;
    for (char *line = strtok_r(tail, "\n", &rest); line != NULL;
         line = strtok_r(NULL, "\n", &rest)) {
        last = text_starts_with(line, "Blender ") ? last : line;
    }
    return last;
}
