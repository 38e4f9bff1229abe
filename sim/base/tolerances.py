"""Every tolerance and bound of the stepper and of collision, with its unit and its reason.

"Thickness" is half the least width of the thinner of two shapes, so that a scene behaves alike at any scale.
A "tick" is `world.step`. A "visit" is the work of updating one block of three rows in the solver. Effort is counted
and never timed, so that a run repeats exactly.
"""

# Touching and apart

SKIN = 1e-4  # thicknesses. A smaller gap is closed, and a deeper overlap is removed. Well above what the solver leaves
ARRIVED = 1e-6  # thicknesses. The same for a point that is still approaching
RESTING_SKIN = 2e-3  # thicknesses. The skin under load in a heap, where removing less would keep a tall one swaying
CLEARANCE = 0.005  # thicknesses. A wider gap is "apart": far above the solver's error, and too small to see
MARGIN = 2 * CLEARANCE  # thicknesses. How far past its reach a shape looks, so that "apart" can be measured
REACH_HEADROOM = 1.25  # A body looks this much farther than its speed would take it, since its speed may rise
LUNGE = 0.01  # spans. A driven mechanism looks this much farther, since a new target can start it off at any tick
OVERRUN = 0.005  # thicknesses. A body may outrun its reach by this much, which the margin covers
MAGNET_REACH = 1000.0  # times a magnet's `Gap`. Farther off, less than a millionth of its force is left
SAFE_OVERRUN = 0.1  # thicknesses. Up to this much it cannot have passed through anything, so its end pose tells all
SURE_SWEEP = 0.05  # thicknesses. A blow is checked with a sweep this long, which still passes over a flush seam
ATTEMPTS = 8  # tries at a tick. Each lets a blow pass on to a body that was out of reach in the one before
BURIED = 0.5  # thicknesses. No motion gives so deep an overlap: the bodies were placed inside each other
MOST_BURIED = 4  # bodies. One that is buried in this many meets no more until it is out, which bounds the memory

# Keeping constraints closed

CLOSING_TICKS = 3.0  # ticks in which a closed contact's last gap is taken up. With fewer it would overshoot
TIDY_SKIN = 1e-6  # thicknesses. An overlap between this and the skin is only removed now and then,
TIDY_TICKS = 32  # ticks apart, because that takes a second solve
MOST_DEPENETRATION = 0.02  # thicknesses, or spans of a joint, in a tick: slow enough for the contacts to keep up
MOST_LEVERAGE = 4.0  # times the overlap: the most that bodies move to remove it, where a joint all but forbids that
OUT_OF_SHIFT = 2 * MOST_LEVERAGE  # times the overlap. Two bodies that are farther apart cannot meet in removing it
DRIFT_SKIN = 1e-6  # of a mechanism's size. A pin or a loop that is open by less has only drifted
DEPENETRATION_TOLERANCE = 0.01  # of the largest shift. What is left goes in the next tick
DEPENETRATION_COMPLIANCE = 1e-3  # of a row's own. An overlap that cannot be removed yields, and joints do not
DEPENETRATION_EFFORT = 600  # visits: enough for Newton's method on a few bodies,
DEPENETRATION_SWEEPS = 4  # and this many for each block
SOLVER_NOISE = 10.0  # times `world.tolerance`. A slower motion is the solver's own error
STILL = 0.3  # of the speed that gravity gives in a tick. A pair in a heap that moves more slowly is at rest
RANGE_SKIN = 1e-9  # rad or m. A joint this little past its limit is left there, since that is rounding
RANGE_CLOSED = 1e-6  # spans. A joint this near to its limit is at it

# Substeps for smooth motion. The error of the trapezoidal rule is about (rad in a substep)² / 12

MOST_TURN = 0.05  # rad in a substep, for a body with contacts or joints: 0.02% in its rates
MOST_SWING = 0.25  # thicknesses that turning may move a surface in a substep, so that nothing thin is passed
MOST_PHASE = 0.13  # rad of a driven motion or a formula in a substep. Slip begins within a substep, at a cost of 0.1%
MOST_DECAY = 0.05  # of its speed, that drag may take from a body in a substep
MOST_APPROACH = 0.1  # of a magnet's gap plus its `Gap`, that it may move in a substep: 0.1% in its landing speed
MOST_FLUTTER = 0.25  # rad in a substep of a lone body's swing under a pin's or a cable's tension. 2 is unstable
FREE_TURN = 0.1  # rad in one piece of a free body's turning, within which the midpoint iteration converges quickly
MOST_FREE_PIECES = 1024  # A faster body turns about its angular momentum, which still keeps that and its energy
SPRING_ERROR = 5e-4  # of the frequency of a spring that holds all of a mechanism's energy
ENERGY_ERROR = 1e-5  # of a mechanism's kinetic energy, in a substep, before that is corrected
DAMPED_ERROR = 5e-3  # of the energy that its dampers take in the substep, if that is more: they forget errors too
LATENESS = 2e-3  # of a damped joint's travel, by which a substep may leave it behind,
LEAST_LATENESS = 1e-5  # and this many rad or spans on top
FREE_TRAVEL = 0.02  # rad or spans. It stands for the travel of a joint that has no spring or servo
OVERSHOOT = 0.01  # of a mechanism's fastest damped joint's speed, by which another's may overshoot after a jump
MOST_CORRECTION = 1e-3  # of the kinetic energy. A larger error is left to show, since the motion is then wrong too
JAM_GAIN = 1e-3  # of that energy. Contacts that add more in the shortest substep have jammed (Painlevé's paradox)
REJECTED = 1.5  # A substep this many times as long as its error allows is taken again
GROWTH = 1.25  # from one substep to the next, so that an error passing through zero does not invite a long one
MOST_SUBSTEPS = 512  # in a tick,
SUBSTEP_WORK = 40_000  # and fewer where an island's blocks times its substeps would pass this: about 20 ms
TICK_EFFORT = 1_000_000  # visits of the solver in a tick, about as long. An island that has used them up
HURRIED_SUBSTEPS = 8  # takes no more substeps than this would give it
PEAK_DECAY = 0.99  # in a tick, of the size that a formula's error is measured against

# Events: impacts, and friction that stops or reverses

INSTANT = 1 / 4096  # ticks. An impact takes this long, in which ordinary forces do nothing that matters
SHORTEST_WAIT = 1 / 64  # instants. An event that is nearer is taken into an impact, which then comes in two parts
BRIEF = 1 / 512  # ticks. In a shorter substep a force is mostly the solver's error, and is not remembered
EVENT_TIME = 1 / 128  # ticks. A change of speed that gravity or friction makes in this time is too small to locate,
EVENT_SHARE = 1e-3  # and so is this share of the speed at which the pair moves
DAMPED_SLIP = 0.1  # of the speed at which a damped link swings. A smaller error of its slip lasts for one substep
DRIFT_SHARE = 0.02  # of that speed. A contact under load that closes more slowly has drifted, and is not struck
EXACT_LANDING = 1e-8  # thicknesses of overlap that pass without a second try at an impact's time
MOST_RETRIES = 8  # of one substep. Each at least halves it or goes straight to the event
ANGLE_TOLERANCE = 1e-6  # rad. A pin lets go within this of its angle
STEADY_SLIP = 2.0  # substeps. Slip that cannot stop sooner has its friction taken at the middle of the substep
STOPPING_SLIP = 1.5  # substeps. Slip that ends sooner already meets static friction, which decides if it reverses
SLIP_REVERSAL = 0.5  # of the slip that a sticking point starts with. With all of it, the slip would ring for ever
# A substep for an event is priced at the square of an island's count of movers and pairs: its cost grows with that
# count, and what one event matters to the whole shrinks with it.
EVENT_CREDIT = 80_000  # for a burst of events: 350 substeps for a pyramid of six boxes, and none for a large heap
EVENT_INCOME = 600  # in a tick: 150 substeps for one part on a floor, 3 for four that all touch
SHAKEN_INCOME = 12  # substeps in a tick on top for a shaken island, whose errors repeat in each cycle and add up
LEAST_TURNING = 1e-7  # rad in half a substep. Shapes that turn less against each other keep their points of contact
LEAST_FLAT_TURNING = 1e-5  # the same for a flat face, whose corners' levers are then right to this share
MOST_MIGRATION = 0.25  # of a shape's extent. A point of contact that seems to move farther in half a substep is another
FASTEST_MIGRATION = 30.0  # times the surfaces' own motion. So is one that outruns the rim of a coin at a tilt of 2°

# Faces, and friction against turning

TWIST_LEVER = 0.4  # of the radius of gyration of an outline's loads: below the mean arm of any even pressure inside it
LEAST_TWIST = 1e-4  # of a face's friction times that arm. A smaller torque changes nothing that can be seen
FACE_TOLERANCE = 1e-3  # of a face's friction. It is solved again until its limit surface is followed this closely,
FACE_SOLVES = 4  # or this often
LIMIT_ITERATIONS = 8  # of a face by itself between two of those. Each about halves what is left
PRESSURE_ITERATIONS = 10  # for the line where pressure ends. Under a load at the very edge they leave 2% of the face
THINNEST = 0.01  # of its length. They also end at a loaded strip this narrow, whose integrals would lose their digits
FAR_CENTRE = 30.0  # radii of a face. It turns about a point that is no farther, or the integrals lose their digits
LINE_WIDTH = 0.02  # of its length. A line of contact bears on such a strip, which adds 0.3% to its torque
LEAST_AREA = 1e-5  # of its outline's radius squared. A smaller area acts as a point, and its moments are rounding
LEAST_GRIP = 0.01  # of the friction along a face. Less across it counts as this much, in its torque alone
BOUND_TOLERANCE = 1e-4  # of the largest load. Sharing them anew is not worth a solve for less
SHARING_ITERATIONS = 60  # of conjugate gradients, which need about one for each degree of freedom that bears load,
FEW_SLOTS = 8  # so an island with more slots than this has them preconditioned
RIGID_SPRINGS = 1e8  # times the masses, in that preconditioner. With more, rounding would spoil it
SHARING_VISITS = 15  # for each block: about what those iterations then cost,
SHARING_CREDIT = 8_000_000  # out of this many. They come back as the solver's do
LIFTED = 1e-6  # of its stiffness, for a support that would pull. With none, too many could be taken away at once
LIFTING_ROUNDS = 20  # in which those are found. Even a bed of hundreds takes under ten

# Impacts

BLOW = 1.5  # substeps of its own acceleration. A point that closes more slowly is settling, and does not bounce
FORCE_JUMP = 2.0  # A force that has grown by more than this factor is an impact's, and no first guess for the next
PRESSED = 0.1  # of the lighter body's weight. Bodies pressed together harder than this take a blow as one
BOUNCE_SURPLUS = 1e-4  # of the energy that a bounce gives back. A smaller gain is rounding
BOUNCE_TRIES = 5  # at weakening a bounce that adds energy. Each is twice as bold as the last
FAINT_BLOW = 1e-3  # of the first impact's speed. A slower one carries a millionth of the energy, and is not passed on
BLOW_REACH = 10.0  # times that speed. A gap that only a faster body would close in the substep has no part in it
WAVE_SWEEPS = 30  # for each wave of a blow, with the spare effort on top. All of it is taken from the credit
SUDDEN = 1.5  # substeps after a pair touches or lets go, in which its last forces are no first guess

# Joints

CORIOLIS_ITERATIONS = 20  # for the speeds at the middle of a substep. Each gains about a digit
CORIOLIS_TOLERANCE = 0.02  # of the speeds, times (rad in the substep)²: below the error of the method itself
CORIOLIS_DRIFT = 1e-6  # rad/s in a substep. Beside a rotor's speed any error looks small, but it would pump a wobble
CORIOLIS_ERROR = 1e-3  # of the fastest link's spin, in a substep in which constraints changed it unforeseen,
FORGOTTEN_ERROR = 1e-2  # and this much more where every joint's damper takes such an error back,
FORGETFUL_LAG = 3e-3  # as one with this lag does in about 50 substeps
SLOW_SPIN = 0.1  # rad/s. Those errors are not measured against less
YIELDING_LINKS = 5  # toward the root, that count in the inertia which a joint feels. Farther ones add little
LIVELY = 0.25  # damping² ÷ (stiffness × inertia). Below this a spring swings for long enough for that to matter
MIDPOINT_ITERATIONS = 30  # for a free body's spin. They end sooner, at rounding
TENSION_WEIGHT = 0.5  # Newmark's β for geometric stiffness: twice the stable 1/4, since the tension is a substep old
SURE_SLIP = 2.0  # times the speed that its friction takes in a substep. A joint that will be faster needs no row
EVEN_LAG = 0.2  # of its damper, which is then about as quick as the substep. With more, a joint that turns needs one
UNSATURATED = 0.9  # of its force limit and top speed. A servo below this is expected to stay within, and needs no row
SATURATION_SHARE = 0.03  # of an event's error, for passing over that limit: in a swing such errors add up
ARRIVAL_ERROR = 0.05  # of a drive's speed. A smaller change on the way to it is taken to fill the substep
NEAR_STEPS = 8.0  # substeps. A joint's limit gets a row if this many would reach it,
NEAR_SHARE = 0.01  # or if it is within this share of a radian or of the span
LOOP_PLAY = 1e-3  # of a loop's size. A row with less lever repeats others, even if the axes were typed to three digits
OPENING_LEVER = 5.0  # times how far the loop has drifted open. So does one with less, which that drift explains,
MOST_LOOP_PLAY = 0.03  # up to this much
SMALLEST_LOOP = 1e-3  # spans: the size of a loop whose axes all pass through its anchor
STANDING_ROW = 3.0  # times more, for the squared lever of a row that is in use. Else the choice would flicker
SLIP_MASS = 1e-3  # of the lighter mover's. It adds to a sliding pad's inertia; with less, a twisting pad is not solved

# The solver's effort

FORCE_TOLERANCE = 1e-4  # of the speed that gravity gives in a substep: the residual of an island in motion, at most
SLOW_PACE = 1e-4  # m/s. In an island that moves faster, `world.tolerance` grows in proportion, up to that
SWEEPS = 30  # for any island: enough where the masses are alike and the first guess is fair
TUMBLING_SWEEPS = 6  # instead, while a heap is being struck: what is left over is soon lost in the next blow
SPARE_EFFORT = 20_000  # visits on top, for an island of a few bodies: dozens of Newton's iterations
HEAP = 4  # movers. An island of this many takes its spare effort from its credit
SOLVER_CREDIT = 4_000_000  # visits. A structure at rest is worth one long solve, after which it costs a single sweep
SMALL_CREDIT = 100_000  # the same for a smaller island at rest, whose rare hard solve is then finished too
SPARE_CREDIT = 100_000  # visits of spare effort that a heap may use in a burst
SPARE_INCOME = 500  # visits of that which it regains in a tick
SOLVER_INCOME = 2_000  # and of the credit for long solves
TUMBLING_TICKS = 10  # after an impact, in which a heap is expected to be struck again
TUMBLING_TOLERANCE = 1e-3  # of such a heap's speed: less than the error of its events, so a closer solve gains nothing
WHOLE_SWEEPS = 3  # of a large such heap. Later ones visit only the bodies that the last one moved by this share of
FOCUS = 0.2  # the residual, which then falls as fast as it does in whole sweeps
CRUDE = 100.0  # times its tolerance. A heap with a larger residual is not solved again for the sake of its faces
CALM = 1.0  # of the speed that gravity gives in a tick. An island whose pairs are all slower is at rest
ROUGH = 1.2e-3  # thicknesses. A solve is not cut short while a sweep still moves a point this far
STIRRING = 0.5  # of that. Those further sweeps visit only the bodies that the last one moved this much

# Threads. These change no result

SHARED_LOAD = 100  # blocks' work in a tick for each helper: about 25 µs, against 3 µs to share it out
MOVERS_TAKEN = 2  # by a thread at a time
IDLE_YIELDS = 4_000  # of a helper that finds no work, before it ends: a few ms, longer than a pause between ticks

# Gauss-Seidel

AT_REST = 1e-13  # m/s. A first guess that leaves no point faster is right to rounding, and needs no sweep
MIXED_BLOCKS = 100  # at most. In a larger island too many errors shrink at once for a blend of three sweeps to gain
MOST_MIXING = 10.0  # sweeps' changes that a blend may go past the last. Farther on, other points touch and slide
FAILED_MIXING = 2.0  # A residual that has grown by this factor shows as much, and the earlier sweeps are forgotten
DISTINCT_CORRECTIONS = 1e-8  # squared sine between two changes of the correction, below which only the last is used
SLOW_SWEEP = 0.8  # A sweep that keeps more than this share of the residual is slow,
JUDGED_SWEEPS = 3  # and after this many in a row the next is continued by a leap
LEVEL_SWEEP = 0.95  # A share above this is too uncertain to extrapolate: a leap must then end where a point lets go,
LONGEST_LEAP = 1e4  # within this many sweeps
RECOVERY_SWEEPS = 10  # after a leap, by which the residual must be lower than before it, or it is taken back
MOST_LEAPS = 4  # in a solve. Then, or after one that cannot be made, Newton's method takes over
MOST_SWEEPS = 40  # Past this Newton's method is the cheaper way
LAST_SWEEPS = 4  # after Newton's method, which often finish what it left
SMALL_ISLAND = 48  # blocks. It meets new contacts with Newton's method, which gives a symmetric scene symmetric loads
IMMOBILE = 1e-14  # of the island's inverse mass. A row that gives less has no degree of freedom behind it
INDEPENDENT = 1e-6  # of a block's softness cubed. With a smaller determinant its rows are solved one after another
MOST_VEER = 1.0  # tangent of the angle by which Newton's method may turn the friction of a point in one visit
COLLINEAR = 1e-12  # Points whose spread across their line is less than this, squared and relative, are on it
TOGETHER = 1.7  # Points that step together each take this ÷ their number of a whole step; 2 is the limit of stability
BALL_ITERATIONS = 3  # in one visit to a BALL. The next visit goes on from there
RESPONSE_FLOOR = 1e-10  # of a patch's response. It stays invertible where a lock leaves a moment nothing to move

# Newton's method. The penalty multiplies the mass that a row feels. A large one needs few updates of the impulses,
# but makes the method hunt for which points touch and slide. The values come from a search over problems recorded in
# piles, shafts and mass ratios.

FIRST_PENALTY = 30.0
CLOSE_GUESS = 1e-4  # m/s. A first guess with a smaller residual raises the first penalty in proportion,
MOST_BOOST = 1e3  # by this factor at most
LAST_PENALTY = 1e9  # Past this, rounding spoils the factor
SETTLED_SLACK = 30.0  # times the lag. After a whole Newton step, an update may be made with this much imbalance left
SLOW_UPDATE = 0.5  # An update that leaves more than this share of the impulses' lag raises the penalty,
FRUITLESS_UPDATES = 8  # as do this many that do not halve the residual: the lifts are then going round in a cycle
PENALTY_GROWTH = 5.0  # each time
LEAST_RELAXATION = 0.005  # of an update of the lifts: enough for a wedge within a tenth of a degree of locking
RECOVERY = 1.3  # by which that share grows again in an update. With 2 a wedge could swing between the two for ever
MOST_RELAXATION = 3.0  # where the lifts' errors shrink along one direction
SAME_ERRORS = 0.9  # squared cosine between two updates' errors, above which they have one direction
NEWTON_ITERATIONS = 12  # The method is only begun with the effort for this many
EXTRA_ITERATIONS = 8  # past the tolerance, so that the coming steps do not start at its edge
LINE_TRIES = 20  # in a line search. Each at least halves the interval
VISITS_PER_BLOCK = 6  # What one iteration costs, against a sweep, as measured
PRODUCTS_PER_VISIT = 3  # 3×3 products of the factorisation that take as long as a visit

# Collision: when surfaces count as one

FLUSH = 1e-4  # thicknesses. Surfaces this near to one plane lie in it. Well above what the solver leaves
ROUNDING = 1e-9  # thicknesses, or a share of any other size. Less than this is rounding
FLAT_FOLD = 1e-5  # rad between two triangles. A smaller fold is the rounding of a file's numbers
COPLANAR = 1e-6  # of a hull's size. Triangles this near to a plane are one face, also in single precision
MAY_BE_COPLANAR = 0.999  # cosine between two triangles' normals. Below it the test above is spared
SLIVER = 1e-10  # of a triangle's length. With less height it has no usable normal, and is left out
SAME_NORMAL = 1e-5  # rad. Points on a mesh whose normals differ by less,
SAME_LEVEL = 1e-6  # thicknesses, and whose planes are nearer than this, bear on one plane
SAME_DIRECTION = 1e-12  # A cosine, a squared sine or a barycentric weight that is off by less is rounding
SQUARELY_FACING = 1e-15  # 1 − cosine. A face that is tilted by less has no deepest corner
PARALLEL_EDGES = 1e-10  # squared sine. The cross product of edges that are nearer to parallel is no separating axis

# Collision: choosing the points

STRAIGHT_CORNER = 20.0  # times FLUSH. A corner that stands out of an outline by less adds nothing to the support
CORNER_TIE = 0.999  # of a squared distance. Corners this alike, as in a regular polygon, are dropped in a fixed order
DISTINCT_POINTS = 0.02  # thicknesses. Points along a capsule that are nearer together count as one
MISSED_POINT = 1e-7  # thicknesses. If clipping finds no gap this near to the least, the nearest point is added
EDGE_ON = 0.3  # cosine to the contact normal. A face that is steeper can only touch with its leading edge
ON_SIDE = 3e-5  # rad. A normal this near to square with a cylinder's axis meets its side, to within ROUNDING
ALONGSIDE_FACE = 0.99  # cosine. A rod that runs this nearly along a face's edge touches it at two points
ALONGSIDE_ROD = 0.8  # cosine. The same along another rod, where there is no face for it to lie on instead
LEVEL_ROD = 0.01  # rad. A cylinder that leans less toward another reaches as far as a capsule would
INNER_BALL = 0.4  # thicknesses. A ball of this radius lies inside any shape, and is what must not cross a mesh
SIDEWAYS = 1e-3  # rad. An overlap whose way out dips less than this below a triangle's plane is one with its top
BURIED_IN_GROUND = 0.25  # thicknesses. A point this far under a heightfield is pushed toward the surface above it
SIDEWAYS_EXIT = 0.25  # of its depth. A shape under a heightfield that is nearer than this to a wall leaves by that
GROUND_DEPTH = 10.0  # widths of a heightfield, down to which it is solid: out of sight, but finite for the broad phase

# Collision: searches

GJK_TOLERANCE = 1e-11  # thicknesses. A distance or a depth is found to this, far below the skin,
GJK_ROUNDING = 4e-15  # plus this share of the shapes' extents, which is the rounding of their coordinates
GJK_STALL = 1e3  # times that precision. A search that rounding stops this near to its answer has found it
GJK_STEPS = 48  # Flat shapes take a few, and a cylinder's rim about twenty
FLAT_SIMPLEX = 1e-24  # squared sine. A thinner triangle of GJK's has no usable normal
EPA_VISIBLE = 0.1  # times that precision. A new point replaces the triangles that it is farther above than this
MOST_ADVANCES = 20  # of conservative advancement. A grazing sweep only halves its distance with each one
GROWTH_TOLERANCE = 1e-12  # rad, about, in the normal between an ellipsoid and a round shape: rounding
GROWTH_STEPS = 40  # in the search for that normal, which usually takes under ten
BOX_PADDING = 0.15  # of a bounding box's least width. More lists more pairs, and less rebuilds the list more often
MOST_PADDING = 4.0  # It grows up to this while rebuilding the list costs more than going through it,
REBUILD_COST = 40  # which it does by about this factor for each box, against each pair
BOX_LOOK_AHEAD = 24.0  # ticks of a box's recent motion that its padding also covers,
MOST_BOX_LEAD = 2.0  # up to this many of its widths, or a fast body would be paired with everything in its way

# Margins

ON_THE_CURVE = 1e-6  # of a load, or of its limit curve's size. A smaller difference is the solver's noise
LEAST_SLIP = 1e-6  # m/s. A pair that slides more slowly sticks

# Sources

PLACES_TRIED = 4  # in a tick, for a copy that is due. With no room in any of them, it goes on waiting

# Warnings

ENERGY_GAIN = 0.01  # of the most kinetic energy that an island has had. More than this from nowhere is reported
NOTICEABLE = 20.0  # times the change of speed that is too small to locate. A larger error is reported
UNRESOLVED_TICKS = 5  # with events that were not located. After fewer, the result is right to a few ticks' motion
BLOWN_UP = 1e30  # (m/s)². A squared speed beyond this is taken as not finite
