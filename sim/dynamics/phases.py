"""What each compiled unit can be asked to do. A caller leaves one of these in `island.phase`."""

FIND, REFRESH, ATTACH_CLOSING = range(3)  # contacts
PREDICT, FINISH, REMEMBER, SHIFT = range(4)  # articulations
SOLVE, DEPENETRATE = range(2)  # constraints
ADD_TURNING, ADD_FACES, SETTLE_FACES, HAND_OUT, READ_TURNING = range(5)  # faces
PLAN, MOVE = range(2)  # drives
BEGIN_BOUNCES, END_BOUNCES = range(2)  # impacts
FOLLOW, LOOK_AHEAD, ADD_ROWS, REVIEW, READ, PULL_LINKS = range(6)  # fittings
BEFORE_TICK, AFTER_TICK = range(2)  # feeding
