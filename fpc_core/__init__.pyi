"""The public names. `__init__.py` imports each on first use, from the module that is given here."""

from . import figures as figures
from .data.dataset import Dataset as Dataset
from .data.dataset import prepare as prepare
from .data.reading import read_table as read_table
from .data.samples import load_sample as load_sample
from .data.samples import sample_names as sample_names
from .data.samples import sample_table as sample_table
from .data.table import Table as Table
from .evaluation.comparing.comparison import Comparison as Comparison
from .evaluation.comparing.rule_study import RuleStudy as RuleStudy
from .evaluation.comparing.tuning import Tuning as Tuning
from .evaluation.exploring.exploration import Exploration as Exploration
from .evaluation.exploring.trace import Trace as Trace
from .evaluation.judging.operating_point import OperatingPoint as OperatingPoint
from .evaluation.judging.verdict import Verdict as Verdict
from .findings.columns import Importance as Importance
from .findings.results import Finding as Finding
from .findings.results import Findings as Findings
from .items.encoder import ItemEncoder as ItemEncoder
from .live.page import LivePage as LivePage
from .messages.errors import FPCError as FPCError
from .messages.notes import Note as Note
from .models.c45_classifier import C45Classifier as C45Classifier
from .models.ensemble import PatternEnsembleClassifier as PatternEnsembleClassifier
from .models.export.sql import to_sql as to_sql
from .models.export.workbook import to_xlsx as to_xlsx
from .models.model_file import load_model as load_model
from .models.model_file import save_model as save_model
from .models.pattern_estimators import PatternClassifier as PatternClassifier
from .models.pattern_estimators import PatternFeatures as PatternFeatures
from .models.prediction import predict_table as predict_table
from .models.rule_classifier import RuleClassifier as RuleClassifier
from .models.scorecard import ScorecardClassifier as ScorecardClassifier
from .patterns.bounds import fisher_score_bound as fisher_score_bound
from .patterns.bounds import information_gain_bound as information_gain_bound
from .patterns.bounds import suggest_min_support as suggest_min_support
from .patterns.mining import mine_patterns as mine_patterns
from .patterns.pattern_set import Patterns as Patterns
from .patterns.selection import Selection as Selection
from .patterns.selection import select_patterns as select_patterns
from .settings.learning import Settings as Settings
from .study.shortcuts import compare as compare
from .study.shortcuts import tune as tune
from .study.study import Study as Study

__version__: str
