from sixgate.sentinel.judge import Call, Surroundings, judge

PROJECT = "/home/dev/project"
SURROUNDINGS = Surroundings("/home/dev", "/home/dev/.dsh", ("example.com", "*.example.org"))


def decide(tool, args):
    return judge(Call(tool, args, PROJECT), SURROUNDINGS)


def bash(command):
    return decide("bash", {"command": command})
