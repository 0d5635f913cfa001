from .columns import Better as Better
from .columns import Column as Column
from .columns import Role as Role
from .jobs.job import Job as Job
from .pool import Pool as Pool
from .problems import Problem as Problem
