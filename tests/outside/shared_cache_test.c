/* Machines share imports through a real nginx on the loopback, and no fault of it fails a build. */
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/end_to_end/shorthand.h"

#define SECRET "hunter2"

static const char server_config[] =
    "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
    "http {\n"
    "  access_log access.log; client_body_temp_path body; proxy_temp_path body;\n"
    "  fastcgi_temp_path body; uwsgi_temp_path body; scgi_temp_path body;\n"
    "  server {\n"
    "    listen 127.0.0.1:%d; root held; client_max_body_size 0;\n"
    "    dav_methods PUT; create_full_put_path on;\n"
    "    location /basic/ { auth_basic team; auth_basic_user_file users; }\n"
    "    location /bearer/ { if ($http_authorization != 'Bearer " SECRET "') { return 403; } }\n"
    "    location /closed/ { dav_methods off; }\n"
    "    location /moved/ { return 307 /open/elsewhere; }\n"
    "    location /failing/ { return 500; }\n"
    "  }\n"
    "}\n";

static int server_port;

/* A socket that is bound to a free port. */
static int bind_port(int *port) {
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(bind(descriptor, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(getsockname(descriptor, (struct sockaddr *)&address, &size), 0);
    *port = ntohs(address.sin_port);
    return descriptor;
}

static void use_cache(int port, const char *path) {
    setenv("STAGEDB_CACHE", text_format(test_memory, "http://127.0.0.1:%d/%s", port, path), 1);
}

/* The server dies with the test's process. */
static void start_server(void) {
    close(bind_port(&server_port));
    write_text("server/nginx.conf", text_format(test_memory, server_config, server_port));
    write_text("server/users", "team:{PLAIN}" SECRET "\n");
    daemon_launch(test_memory,
                  "exec /usr/sbin/nginx -p \"$PWD/server\" -e error.log -c nginx.conf");
    await_command(test_memory, "test -s server/nginx.pid");
    setenv("no_proxy", "127.0.0.1", 1);
    use_cache(server_port, "open");

    fbx_write_floor("stages/a.fbx", 2000, 1);
    write_text("stages/b.obj", "mtllib b.mtl\nusemtl m\nv -9 2 9\nv 9 2 9\nv 0 2 -9\nf 1 2 3\n");
    write_text("stages/b.mtl", "newmtl m\nmap_Kd t.png\n");
    write_text("stages/t.png", GREY_PIXEL "a");
}

static const char *build_on_new_machine(const char *counts) {
    SHELL("rm -rf " STORE);
    const char *errors = BUILD(counts);
    ck_assert_float_eq(floor_height(STORE, "a"), 1);
    assert_lacks(errors, SECRET);
    return errors;
}

static void assert_one_warning(const char *errors, const char *cause) {
    ck_assert_uint_eq(lines_of(test_memory, errors).count, 1);
    assert_contains(errors, "warning: the shared cache ");
    assert_contains(errors, cause);
}

START_TEST(a_second_machine_imports_nothing) {
    ck_assert_str_eq(build_on_new_machine("2 imported"), "");
    SHELL("stagedb -C stages pack -o first");
    ck_assert_str_eq(build_on_new_machine("2 reused"), "");
    SHELL("stagedb -C stages pack -o second; diff -r first second");
    SHELL("cd server/held/open/cas; for file in *; do echo \"$file  $file\"; done | sha256sum -c");

    /* One model has a result for each version of its texture. */
    write_text("stages/t.png", GREY_PIXEL "b");
    build_on_new_machine("1 imported 1 reused");
    write_text("stages/t.png", GREY_PIXEL "a");
    build_on_new_machine("2 reused");
    write_text("stages/t.png", GREY_PIXEL "b");
    build_on_new_machine("2 reused");

    const char *requests = SHELL("cat server/access.log");
    BUILD("2 unchanged");
    ck_assert_str_eq(SHELL("cat server/access.log"), requests);
}
END_TEST

START_TEST(the_daemon_shares_what_is_saved) {
    const char *address = getenv("STAGEDB_CACHE");
    const char *arguments = text_format(test_memory, "stages --cache %s", address);
    unsetenv("STAGEDB_CACHE");
    test_daemon daemon = daemon_start(test_memory, arguments);
    fbx_write_floor("stages/c.fbx", 2, 3);
    daemon_await(&daemon, "added c");
    await_command(test_memory, "test $(ls server/held/open/ac | wc -l) = 3");
    daemon_stop(&daemon, SIGTERM);
    assert_contains(run_ok(test_memory, "rm -r " STORE "; stagedb build %s", arguments),
                    "0 imported, 3 reused");
}
END_TEST

START_TEST(a_reader_writes_nothing_and_a_failure_is_not_shared) {
    SHELL("stagedb build stages --cache-read-only");
    setenv("STAGEDB_CACHE_READ_ONLY", "1", 1);
    build_on_new_machine("2 imported");
    unsetenv("STAGEDB_CACHE_READ_ONLY");
    write_text("stages/c.fbx", "broken");
    BUILD("1 imported 2 unchanged 1 failed");
    assert_lacks(SHELL("cat server/access.log"), "PUT");
}
END_TEST

static const char *const damage[] = {
    "for file in cas/*; do echo x | dd of=$file bs=1 seek=1 conv=notrunc; done",
    "for file in cas/*; do echo >> $file; done",
    "truncate -s 60 ac/*",
    "for file in ac/*; do echo '<html>Sign in</html>' > $file; done",
    "set -- ac/*; mv $1 other; mv $2 $1; mv other $2",
};

START_TEST(damage_means_a_fresh_import_which_mends_it) {
    BUILD("2 imported");
    run_ok(test_memory, "cd server/held/open; %s", damage[_i]);
    assert_one_warning(build_on_new_machine("2 imported"), "damaged");
    ck_assert_str_eq(build_on_new_machine("2 reused"), "");
}
END_TEST

START_TEST(what_a_server_adds_or_evicts_does_no_harm) {
    BUILD("2 imported");
    /* As a server for Bazel does: field 9, with a worker's name in it. */
    SHELL("for file in server/held/open/ac/*; do printf 'J\\3\\n\\1w' >> $file; done");
    ck_assert_str_eq(build_on_new_machine("2 reused"), "");
    SHELL("rm -r server/held/open/cas");
    ck_assert_str_eq(build_on_new_machine("2 imported"), "");
}
END_TEST

static const struct {
    const char *path, *cause;
} bad_places[] = {
    {"failing", "status 500"},
    {"basic", "status 401"},
    {"moved", "status 307"},
    {"closed", "is not written to: the server answered with status 405"},
};

START_TEST(a_server_that_refuses_costs_one_warning) {
    use_cache(server_port, bad_places[_i].path);
    assert_one_warning(build_on_new_machine("2 imported"), bad_places[_i].cause);
    assert_lacks(SHELL("cat server/access.log"), "elsewhere");
}
END_TEST

START_TEST(a_server_that_is_down_or_silent_costs_one_warning) {
    int port = 0;
    int descriptor = bind_port(&port);
    ck_assert(_i == 0 || listen(descriptor, 16) == 0);
    setenv("STAGEDB_CACHE", text_format(test_memory, "http://a:" SECRET "@127.0.0.1:%d", port), 1);
    assert_one_warning(build_on_new_machine("2 imported"), _i == 0 ? "connect" : "Timeout");
    close(descriptor);
}
END_TEST

START_TEST(credentials_reach_the_server_and_no_importer) {
    use_cache(server_port, _i == 0 ? "basic" : "bearer/");
    setenv(_i == 0 ? "STAGEDB_CACHE_USER" : "STAGEDB_CACHE_TOKEN",
           _i == 0 ? "team:" SECRET : SECRET, 1);
    install_wrapped_importer(test_memory, "env > seen");
    SHELL("cp \"$STAGEDB_BUILD/stagedb-transfer\" tools; tools/stagedb build stages; rm -r " STORE);
    assert_lacks(SHELL("cat seen"), SECRET);
    assert_contains(SHELL("tools/stagedb build stages"), "0 imported, 2 reused");
    ck_assert_int_eq(run(test_memory, "grep -r " SECRET " stages").status, 1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, start_server, NULL);
    tcase_add_test(tests, a_second_machine_imports_nothing);
    tcase_add_test(tests, the_daemon_shares_what_is_saved);
    tcase_add_test(tests, a_reader_writes_nothing_and_a_failure_is_not_shared);
    tcase_add_loop_test(tests, damage_means_a_fresh_import_which_mends_it, 0, COUNT_OF(damage));
    tcase_add_test(tests, what_a_server_adds_or_evicts_does_no_harm);
    tcase_add_loop_test(tests, a_server_that_refuses_costs_one_warning, 0, COUNT_OF(bad_places));
    tcase_add_loop_test(tests, a_server_that_is_down_or_silent_costs_one_warning, 0, 2);
    tcase_add_loop_test(tests, credentials_reach_the_server_and_no_importer, 0, 2);
}
